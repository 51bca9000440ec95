# Made up, as the demo is.
currency: EUR
rates:
  - node: {karpenter.sh/capacity-type: spot}
    cpu: 0.012
    memory: 0.0016
  - cpu: 0.034
    memory: 0.0045
    nvidia.com/gpu: 0.65
    storage: 0.00014
