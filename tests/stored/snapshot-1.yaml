# A snapshot by akash-sim: a provider file that holds no secret and no price script.
# Use it as in: akash-sim bid deploy.yaml THIS_FILE
format_version: 1
provider_version: "0.16.2"
unknown: [old-signatures]
from: akash1zd7xxf5020gqstdgs0dpl2w924m594a8uxwjjy
verbatim: true
attributes:
- key: host
  value: "akash"
- key: tier
  value: "community"
- key: organization
  value: "larkspur"
- key: location-region
  value: "eu-central"
- key: network-speed-up
  value: "1000"
- key: ip-lease
  value: "true"
- key: capabilities/storage/1/class
  value: "beta3"
- key: capabilities/storage/1/persistent
  value: "true"
- key: capabilities/storage/2/class
  value: "ram"
- key: capabilities/storage/2/persistent
  value: "false"
- key: capabilities/gpu/vendor/nvidia/model/a100
  value: "true"
- key: capabilities/gpu/vendor/nvidia/model/a100/ram/80Gi
  value: "true"
- key: capabilities/gpu/vendor/nvidia/model/a100/interface/sxm
  value: "true"
- key: capabilities/gpu/vendor/nvidia/model/a100/ram/80Gi/interface/sxm
  value: "true"
- key: capabilities/gpu/vendor/nvidia/model/rtx4090
  value: "true"
- key: capabilities/gpu/vendor/nvidia/model/rtx4090/ram/24Gi
  value: "true"
- key: capabilities/gpu/vendor/nvidia/model/rtx4090/interface/pcie
  value: "true"
- key: capabilities/gpu/vendor/nvidia/model/rtx4090/interface/pcie/ram/24Gi
  value: "true"
audits:
  akash1q6vp2vu9wrke92gq6tlap0upu04jnskf7tvd94:
  - key: host
    value: "akash"
  - key: organization
    value: "larkspur"
  - key: tier
    value: "community"
pricing:
  akt_usd: "2.5"
ipoperator: "true"
price_target_cpu: "1.6"
price_target_endpoint: "0.05"
price_target_gpu_mappings: "a100=950,a100.80Gi=900,rtx4090=250,*=950"
price_target_hd_ephemeral: "0.02"
price_target_hd_pers_hdd: "0.01"
price_target_hd_pers_nvme: "0.04"
price_target_hd_pers_ssd: "0.03"
price_target_ip: "5"
price_target_memory: "0.8"
reclamationWindow: ""
cluster:
  storage:
    beta3: {allocatable: 1756606868Ki, allocated: 100Gi}
  storage_classes:
    beta3: {provisioner: rook-ceph.rbd.csi.ceph.com, labelled: true}
    local-path: {provisioner: rancher.io/local-path, labelled: false}
  offered_classes: [beta3, default, ram]
  nodes:
  - name: "ctl-1"
    allocatable: {cpu: 3400m, nvidia.com/gpu: 0, memory: 7503316Ki, ephemeral-storage: 93478772582}
    allocated: {cpu: 1100m, nvidia.com/gpu: 0, memory: 512Mi, ephemeral-storage: 0}
    storage_classes: [beta3]
    labels:
      akash.network: "true"
      akash.network/capabilities.storage.class.beta3: "1"
      kubernetes.io/arch: "amd64"
    taints:
    - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
  - name: "gpu-1"
    allocatable: {cpu: 64, nvidia.com/gpu: 2, memory: 263819004Ki, ephemeral-storage: 1699655293391}
    allocated: {cpu: 8600m, nvidia.com/gpu: 1, memory: 33Gi, ephemeral-storage: 50Gi}
    storage_classes: [beta3]
    labels:
      akash.network: "true"
      akash.network/capabilities.gpu.vendor.nvidia.model.a100: "2"
      akash.network/capabilities.gpu.vendor.nvidia.model.a100.interface.sxm: "2"
      akash.network/capabilities.gpu.vendor.nvidia.model.a100.ram.80Gi: "2"
      akash.network/capabilities.storage.class.beta3: "1"
      kubernetes.io/arch: "amd64"
      nvidia.com/gpu.present: "true"
  - name: "gpu-2"
    allocatable: {cpu: 32, nvidia.com/gpu: 2, memory: 131700000Ki, ephemeral-storage: 884538805627}
    allocated: {cpu: 600m, nvidia.com/gpu: 0, memory: 1Gi, ephemeral-storage: 0}
    storage_classes: [beta3]
    labels:
      akash.network: "true"
      akash.network/capabilities.gpu.vendor.nvidia.model.rtx4090: "2"
      akash.network/capabilities.gpu.vendor.nvidia.model.rtx4090.interface.pcie: "2"
      akash.network/capabilities.gpu.vendor.nvidia.model.rtx4090.ram.24Gi: "2"
      akash.network/capabilities.storage.class.beta3: "1"
      kubernetes.io/arch: "amd64"
      nvidia.com/gpu.present: "true"
hosts:
- tool: nvidia-smi
  node: gpu-1
  cards:
  - {name: NVIDIA A100-SXM4-80GB, pci_id: '10de:20b2', mebibytes: 81920}
  - {name: NVIDIA A100-SXM4-80GB, pci_id: '10de:20b2', mebibytes: 81920}
