format_version: 1
provider: ../provider_examples/small-cluster.yaml
idle: true  # so that the result does not move with the load

examples:
  - name: a web server costs a few dollars
    sdl: ../sdl_examples/web.yaml
    expect: {verdict: bid, usd_per_month: {min: 1, max: 5}}
  - name: an h100 is not given away
    sdl: ../sdl_examples/low-ceiling.yaml
    expect: {gate: pricing, finding: price-above-ceiling}

properties:
  - every-card-gets-a-bid
  - every-bid-can-run
  - {property: no-bid-below, usd_per_month: 1400, per_gpu: h100}
