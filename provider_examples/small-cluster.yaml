# A provider described in full: its Helm values, then the keys that Helm ignores.
attributes:
  - key: host
    value: akash
  - key: capabilities/storage/1/class
    value: beta3
  - key: capabilities/storage/1/persistent
    value: true
  - key: capabilities/gpu/vendor/nvidia/model/h100
    value: true
  - key: capabilities/gpu/vendor/nvidia/model/h100/ram/80Gi
    value: true
  - key: capabilities/gpu/vendor/nvidia/model/h100/interface/sxm
    value: true
  - key: capabilities/gpu/vendor/nvidia/model/h100/ram/80Gi/interface/sxm
    value: true
ipoperator: true
price_target_gpu_mappings: "h100=1450"

provider_version: "0.16.2"
pricing: {strategy: stock}
audits:
  akash1365yvmc4s7awdyj3n2sav7xfx76adc6dnmlx63: {host: akash}
cluster:
  storage:
    beta3: {allocatable: 10Ti, allocated: 1Ti}
  leased_ips: {total: 4, in_use: 1}
  nodes:
    - name: cpu-1
      gpus: []
      storage_classes: [beta3]
      allocatable: {cpu: 32, memory: 128Gi, ephemeral-storage: 1Ti}
      allocated: {cpu: 2500m, memory: 6Gi}
    - name: gpu-1
      labels:  # as `kubectl get nodes --show-labels` prints them
        akash.network/capabilities.gpu.vendor.nvidia.model.h100: "8"
        akash.network/capabilities.gpu.vendor.nvidia.model.h100.ram.80Gi: "8"
        akash.network/capabilities.gpu.vendor.nvidia.model.h100.interface.sxm: "8"
        akash.network/capabilities.storage.class.beta3: "1"
      allocatable: {cpu: 96, memory: 1Ti, ephemeral-storage: 4Ti, nvidia.com/gpu: 8}
      allocated: {cpu: 40, memory: 400Gi, nvidia.com/gpu: 5}
    - name: gpu-2  # cards and classes may be stated in place of labels
      gpus: [{model: h100, ram: 80Gi, interface: SXM5, count: 8}]
      storage_classes: [beta3]
      allocatable: {cpu: 96, memory: 1Ti, ephemeral-storage: 4Ti, nvidia.com/gpu: 8}
      allocated: {cpu: 48, memory: 512Gi, nvidia.com/gpu: 6}
