# Sells only the 80Gi A100.
domain: birch.example
attributes:
  host: akash
  capabilities/gpu/vendor/nvidia/model/a100: true
  capabilities/gpu/vendor/nvidia/model/a100/ram/80Gi: true
price_target_gpu_mappings: "a100=1100"
nodes:
  - gpus: [{model: a100, ram: 80Gi, interface: sxm, count: 8}]
    allocatable: {cpu: 64, memory: 512Gi, ephemeral-storage: 2Ti, nvidia.com/gpu: 8}
    allocated: {nvidia.com/gpu: 2}
