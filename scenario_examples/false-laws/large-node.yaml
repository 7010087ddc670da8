nodes:
  - name: node-2
    gpus: [{model: a100, ram: 40Gi, interface: pcie, count: 1}]
    allocatable: {cpu: 32, memory: 128Gi, ephemeral-storage: 1Ti}
    allocated: {}
