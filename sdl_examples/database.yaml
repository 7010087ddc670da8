# A database on a persistent NVMe volume, from an audited provider only.
# small-cluster.yaml bids. ram-token-fixed.yaml advertises no storage, and declines.
version: "2.0"
services:
  db:
    image: registry.example/db:1.0
    expose:
      - port: 8080
        as: 80
        to:
          - global: true
    params:
      storage:
        data:
          mount: /var/lib/db
profiles:
  compute:
    db:
      resources:
        cpu:
          units: 2
        memory:
          size: 4Gi
        storage:
          - size: 2Gi
          - name: data
            size: 100Gi
            attributes:
              persistent: true
              class: beta3
  placement:
    dcloud:
      attributes:
        host: akash
      signedBy:
        anyOf:
          - akash1365yvmc4s7awdyj3n2sav7xfx76adc6dnmlx63
      pricing:
        db:
          denom: uact
          amount: 1000
deployment:
  db:
    dcloud:
      profile: db
      count: 1
