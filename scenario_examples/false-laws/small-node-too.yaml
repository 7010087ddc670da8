nodes:
  - name: node-1
    gpus: [{model: t4, count: 1}]
    allocatable: {cpu: 4, memory: 16Gi, ephemeral-storage: 1Ti}
    allocated: {nvidia.com/gpu: 1}
  - name: node-2
    gpus: [{model: a100, ram: 40Gi, interface: pcie, count: 1}]
    allocatable: {cpu: 32, memory: 128Gi, ephemeral-storage: 1Ti}
    allocated: {}
