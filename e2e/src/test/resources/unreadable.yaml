# Its cpu is no quantity, so it is flagged.
{apiVersion: v1, kind: Pod, metadata: {name: unreadable}, spec: {containers: [{name: c, resources: {requests: {cpu: lots}}}]}}
