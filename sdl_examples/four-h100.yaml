# One replica with four H100s. small-cluster.yaml declines: it has five free,
# but a replica must fit on one node.
version: "2.0"
services:
  llm:
    image: registry.example/llm:1.0
    expose:
      - port: 8080
        as: 80
        to:
          - global: true
profiles:
  compute:
    llm:
      resources:
        cpu:
          units: 16
        memory:
          size: 128Gi
        storage:
          size: 500Gi
        gpu:
          units: 4
          attributes:
            vendor:
              nvidia:
                - model: h100
  placement:
    dcloud:
      pricing:
        llm:
          denom: uact
          amount: 20000
deployment:
  llm:
    dcloud:
      profile: llm
      count: 1
