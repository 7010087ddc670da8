# Two worker pods hold four GPUs each, and `num-gpus` tells Ray of one.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: vision
spec:
  rayVersion: "2.12.0"
  headGroupSpec:
    template:
      spec:
        containers:
          - name: head
            image: rayproject/ray:2.12.0
            resources:
              limits: {cpu: "4", memory: 16Gi}
  workerGroupSpecs:
    - groupName: trainers
      replicas: 2
      maxReplicas: 300
      rayStartParams:
        num-gpus: "1"
      template:
        spec:
          containers:
            - name: worker
              image: rayproject/ray:2.12.0-gpu
              resources:
                limits: {cpu: "8", memory: 32Gi, nvidia.com/gpu: 4}
