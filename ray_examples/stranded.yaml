# Each of two GPUs has 0.4 left, and a fraction cannot span devices.
nodes:
  - {name: worker, resources: {CPU: 8, GPU: 2}}
running:
  - {node: worker, resources: {GPU: 0.6}}
  - {node: worker, resources: {GPU: 0.6}}
demand: {kind: actor, resources: {GPU: 0.6}, count: 1}
