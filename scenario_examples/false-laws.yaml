# Laws that look true and are not. In each pair the first example gets a bid, and the second,
# with a change that should do no harm, does not.
format_version: 1

examples:
  - name: any card gets a bid from one large node
    sdl: false-laws/any-card.yaml
    provider: [false-laws/values.yaml, false-laws/large-node.yaml]
    expect: {verdict: bid}
  - name: adding a node loses it
    sdl: false-laws/any-card.yaml
    provider: [false-laws/values.yaml, false-laws/small-node-too.yaml]
    idle: true
    expect: {verdict: decline, finding: narrowing-sticks}

  - name: any card gets a bid while the small node's card is in use
    sdl: false-laws/any-card.yaml
    provider: [false-laws/values.yaml, false-laws/small-node-too.yaml]
    expect: {verdict: bid}
  - name: freeing a card loses it
    sdl: false-laws/any-card.yaml
    provider: [false-laws/values.yaml, false-laws/small-node-too.yaml]
    idle: true
    expect: {verdict: decline, finding: narrowing-sticks}

  - name: an a100 with 40Gi gets a bid
    sdl: ../sdl_examples/a100-40gi.yaml
    provider: [false-laws/values.yaml, false-laws/large-node.yaml]
    expect: {verdict: bid}
  - name: accepting one more card loses it
    sdl: false-laws/either-a100.yaml
    provider: [false-laws/values.yaml, false-laws/large-node.yaml]
    expect: {verdict: decline, finding: last-ram-wins}

  - name: a trainer and an api get a bid
    sdl: false-laws/api-and-trainer.yaml
    provider: [false-laws/values.yaml, false-laws/small-node-too.yaml]
    idle: true
    expect: {verdict: bid}
  - name: renaming a service loses it
    sdl: false-laws/trainer-and-web.yaml
    provider: [false-laws/values.yaml, false-laws/small-node-too.yaml]
    idle: true
    expect: {verdict: decline, finding: greedy-order}

  - name: an a100 without a price entry sells for $100 a month
    sdl: false-laws/any-card.yaml
    provider: [false-laws/values.yaml, false-laws/large-node.yaml]
    expect: {verdict: bid, usd_per_month: {min: 100, max: 150}}
  - name: pricing another card loses it
    sdl: false-laws/any-card.yaml
    provider:
      - false-laws/values.yaml
      - false-laws/large-node.yaml
      - price_target_gpu_mappings: "h100=1450"
    expect: {verdict: decline, finding: price-above-ceiling}
