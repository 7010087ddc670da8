# An SDL as Console's builder and older guides leave it. Console takes it, and the command line
# does not. `akash-sim lint` says why.
version: "2.0"

services:
  web:
    image: nginx
    expose:
      - port: 80
        to:
          - global: true

profiles:
  compute:
    web:
      resources:
        cpu:
          units: 1
        memory:
          size: 1GiB
        storage:
          size: 5Gi
  placement:
    dcloud:
      attributes:
        location-region: us-west
      pricing:
        web:
          denom: uact
          amount: 1000

deployment:
  web:
    dcloud:
      profile: web
      count: 1
