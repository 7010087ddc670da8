# One H100 for a language model, for up to about $1,800 a month.
version: "2.0"

services:
  model:
    image: vllm/vllm-openai:v0.11.0
    expose:
      - port: 8000
        to:
          - global: true

profiles:
  compute:
    model:
      resources:
        cpu:
          units: 8
        memory:
          size: 32Gi
        storage:
          size: 200Gi
        gpu:
          units: 1
          attributes:
            vendor:
              nvidia:
                - model: h100
  placement:
    dcloud:
      pricing:
        model:
          denom: uact
          amount: 4200

deployment:
  model:
    dcloud:
      profile: model
      count: 1
