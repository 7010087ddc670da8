# Three common slips. The command line refuses `512MB`, and drops
# `vram` and `signedby` without a word. Console refuses those two.
version: "2.0"
services:
  app:
    image: registry.example/app:1.0
    expose:
      - port: 8080
        as: 80
        to:
          - global: true
profiles:
  compute:
    app:
      resources:
        cpu:
          units: 1
        memory:
          size: 512MB
        storage:
          size: 1Gi
        gpu:
          units: 1
          attributes:
            vendor:
              nvidia:
                - model: h100
                  vram: 80Gi
  placement:
    dcloud:
      signedby:
        anyOf:
          - akash1365yvmc4s7awdyj3n2sav7xfx76adc6dnmlx63
      pricing:
        app:
          denom: uact
          amount: 10000
deployment:
  app:
    dcloud:
      profile: app
      count: 1
