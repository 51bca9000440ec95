# What fuzz-seeds.yaml lacks: an object that is flagged, and one more kind.
{apiVersion: v1, kind: Pod, metadata: {name: unreadable}, spec: {containers: [{name: c, resources: {requests: {cpu: lots}}}]}}
---
{apiVersion: bkbcs.tencent.com/v2, kind: Application, metadata: {name: a}, spec: {Status: Running, DefineInstances: 1}}
