version: "2.0"
services:
  trainer: {image: trainer, expose: [{port: 80, to: [{global: true}]}]}
profiles:
  compute:
    trainer:
      resources:
        cpu: {units: 2}
        memory: {size: 32Gi}
        storage: {size: 10Gi}
        gpu:
          units: 1
          attributes: {vendor: {nvidia: []}}
  placement:
    dcloud:
      pricing:
        trainer: {denom: uact, amount: 1000}
deployment:
  trainer: {dcloud: {profile: trainer, count: 1}}
