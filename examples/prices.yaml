currency: EUR
rates:                              # for each resource, the first entry that matches and names it
  - from: 2026-07-01
    node: {karpenter.sh/capacity-type: spot}
    cpu: 0.011                      # a core-hour
    memory: 0.0015                  # a GiB-hour
  - storageClass: fast
    storage: 0.00023                # a GiB-hour of claims
  - cpu: 0.034
    memory: 0.0045
    nvidia.com/gpu: 2.10            # a unit-hour
    storage: 0.00014
