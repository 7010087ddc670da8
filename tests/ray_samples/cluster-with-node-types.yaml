cluster_name: vision
max_workers: 3
provider: {type: aws, region: us-west-2}
head_node_type: head
available_node_types:
  head:
    node_config: {InstanceType: m5.xlarge}
    resources: {CPU: 4, GPU: 0}
  gpu:
    node_config: {InstanceType: g5.2xlarge}
    resources: {CPU: 8, GPU: 1}
    min_workers: 1
    max_workers: 10
