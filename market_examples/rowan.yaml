# Sells another card.
domain: rowan.example
attributes:
  host: akash
  capabilities/gpu/vendor/nvidia/model/h100: true
  capabilities/gpu/vendor/nvidia/model/h100/ram/80Gi: true
price_target_gpu_mappings: "h100=1450"
nodes:
  - gpus: [{model: h100, ram: 80Gi, interface: sxm, count: 8}]
    allocatable: {cpu: 64, memory: 512Gi, ephemeral-storage: 2Ti, nvidia.com/gpu: 8}
    allocated: {nvidia.com/gpu: 0}
