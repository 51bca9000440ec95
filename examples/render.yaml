# An object of the kind that kinds.yaml declares.
apiVersion: example.com/v1
kind: Render
metadata: {name: film, namespace: studio}
spec:
  workers:
    count: 8
    template:
      spec:
        containers:
          - name: render
            image: renderer
            resources:
              limits: {cpu: 4, memory: 8Gi}
