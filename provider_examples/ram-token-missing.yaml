# The provider of akash-network/support issue 148, as its operator first wrote it.
# It declines a100-40gi.yaml: the keys and labels with a memory size lack `ram`.
attributes:
  - key: host
    value: akash
  - key: capabilities/gpu/vendor/nvidia/model/a100
    value: true
  - key: capabilities/gpu/vendor/nvidia/model/a100/40Gi
    value: true
node_labels:
  - akash.network/capabilities.gpu.vendor.nvidia.model.a100
  - akash.network/capabilities.gpu.vendor.nvidia.model.a100.40Gi
price_target_gpu_mappings: "a100=950,a100.40Gi=900"
