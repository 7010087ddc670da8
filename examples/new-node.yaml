# A node that an operator thinks of buying, for `akash-sim price --add-node`.
nodes:
  - gpus: [{model: h100, ram: 80Gi, interface: sxm, count: 8}]
    allocatable: {cpu: 96, memory: 1Ti, ephemeral-storage: 4Ti, nvidia.com/gpu: 8}
