# Every key of format 1. Later releases must run this file as it is.
format_version: 1
provider:
  attributes: {capabilities/gpu/vendor/nvidia/model/t4: true}
  price_target_gpu_mappings: "t4=200"
  audits: {}
  nodes:
    - {name: a, gpus: [{model: t4, count: 1}], allocatable: {cpu: 4}, allocated: {cpu: 4}}
idle: true
via_console: false
provider_version: "0.16.2"
client_version: today
akt_usd: 2
owner: akash1zd7xxf5020gqstdgs0dpl2w924m594a8uxwjjy
examples:
  - name: a bid
    sdl: &web
      version: "2.0"
      services: {web: {image: nginx, expose: [{port: 80, to: [{global: true}]}]}}
      profiles:
        compute: {web: {resources: {cpu: {units: 1}, memory: {size: 1Gi}, storage: {size: 1Gi}}}}
        placement: {dcloud: {pricing: {web: {denom: uact, amount: 100}}}}
      deployment: {web: {dcloud: {profile: web, count: 1}}}
    group: dcloud
    expect: {verdict: bid, price: {min: 5, max: 6}, usd_per_month: 2.47, no_finding: nodes-busy}
  - sdl: *web
    idle: false
    expect: {gate: capacity, finding: [nodes-busy]}
  - sdl: *web
    provider: [snapshot-1.yaml]
    via_console: true
    expect: {price: 0, may_decline: true}
properties:
  - every-bid-can-run
  - {name: no t4 is sold cheap, property: no-bid-below, usd_per_month: 200, per_gpu: t4}
  - property: no-bid-below
    price: 0.1
    provider_version: "0.14.0"
