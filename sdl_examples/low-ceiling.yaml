# Any NVIDIA card, for at most 100 uact a block, which is about $43 a month.
# small-cluster.yaml has the card, and declines on price.
version: "2.0"
services:
  render:
    image: registry.example/render:1.0
    expose:
      - port: 8080
        as: 80
        to:
          - global: true
profiles:
  compute:
    render:
      resources:
        cpu:
          units: 4
        memory:
          size: 16Gi
        storage:
          size: 50Gi
        gpu:
          units: 1
          attributes:
            vendor:
              nvidia:
  placement:
    dcloud:
      pricing:
        render:
          denom: uact
          amount: 100
deployment:
  render:
    dcloud:
      profile: render
      count: 1
