version: "2.0"
services:
  trainer: {image: trainer}
  web: {image: nginx, expose: [{port: 80, to: [{global: true}]}]}
profiles:
  compute:
    gpu:
      resources:
        cpu: {units: 2}
        memory: {size: 8Gi}
        storage: {size: 10Gi}
        gpu:
          units: 1
          attributes: {vendor: {nvidia: [{model: t4}]}}
    cpu:
      resources:
        cpu: {units: 4}
        memory: {size: 1Gi}
        storage: {size: 1Gi}
  placement:
    dcloud:
      pricing:
        gpu: {denom: uact, amount: 1000}
        cpu: {denom: uact, amount: 1000}
deployment:
  trainer: {dcloud: {profile: gpu, count: 1}}
  web: {dcloud: {profile: cpu, count: 1}}
