teams:
  data-eng:
    aliases: [Data-Eng, data_eng]
    namespaces: [legacy]            # takes what has no team there
  ml:
    budget: {per: month, gpuHours: 800}
