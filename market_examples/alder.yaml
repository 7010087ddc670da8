# Sells the 40Gi A100.
domain: alder.example
attributes:
  host: akash
  capabilities/gpu/vendor/nvidia/model/a100: true
  capabilities/gpu/vendor/nvidia/model/a100/ram/40Gi: true
price_target_gpu_mappings: "a100=900"
nodes:
  - gpus: [{model: a100, ram: 40Gi, interface: pcie, count: 4}]
    allocatable: {cpu: 64, memory: 512Gi, ephemeral-storage: 2Ti, nvidia.com/gpu: 4}
    allocated: {nvidia.com/gpu: 1}
