# The order of akash-network/support issue 148: one A100 with 40Gi of memory.
# It asks for the key vendor/nvidia/model/a100/ram/40Gi.
# ram-token-missing.yaml declines it, and ram-token-fixed.yaml bids.
version: "2.0"
services:
  trainer:
    image: registry.example/trainer:1.0
    expose:
      - port: 22
        to:
          - global: true
      - port: 8080
        as: 80
        to:
          - global: true
profiles:
  compute:
    trainer:
      resources:
        cpu:
          units: 1
        memory:
          size: 1Gi
        storage:
          size: 1Gi
        gpu:
          units: 1
          attributes:
            vendor:
              nvidia:
                - model: a100
                  ram: 40Gi
  placement:
    dcloud:
      attributes:
        host: akash
      pricing:
        trainer:
          denom: uact
          amount: 10000
deployment:
  trainer:
    dcloud:
      profile: trainer
      count: 1
