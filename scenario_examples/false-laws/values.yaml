attributes:
  host: akash
  capabilities/gpu/vendor/nvidia/model/a100: true
  capabilities/gpu/vendor/nvidia/model/a100/ram/40Gi: true
  capabilities/gpu/vendor/nvidia/model/t4: true
