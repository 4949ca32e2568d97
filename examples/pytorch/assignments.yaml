title: Deep learning
seed: 1
hidden_seed: 5480913372650148817 # published with this folder: choose your own before you teach from it
assignments:
  - id: torch_net
    title: A small network in PyTorch
    allowed_imports: [numpy, torch]
    given: [Dense.__init__, Network.__init__]
    tasks:
      - {id: dense, module: net.layers, target: Dense.forward, points: 10}
      - {id: network, module: net.layers, target: Network.forward, points: 10}
      - {id: cross_entropy, module: net.training, points: 10}
      - {id: sgd_step, module: net.training, points: 10}
      - {id: classify, module: contest, points: 20, uses: [dense, network, cross_entropy, sgd_step]}
