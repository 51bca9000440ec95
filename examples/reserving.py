#!/usr/bin/env python3
"""Submits each job as soon as podledger grants it room. Any number of these can share a namespace.

    PODLEDGER_SERVER=... PODLEDGER_TOKEN=... reserving.py NAMESPACE jobs/*.yaml
"""
import json, os, subprocess, sys, time, urllib.error, urllib.request

namespace, *queue = sys.argv[1:]
server = os.environ.get("PODLEDGER_SERVER", "http://127.0.0.1:8080")
url = f"{server}/v1/namespaces/{namespace}/reservations"
headers = {"Authorization": "Bearer " + os.environ.get("PODLEDGER_TOKEN", "")}

def call(method, target, body=None):
    return urllib.request.urlopen(urllib.request.Request(target, body, headers, method=method), timeout=30).read()

while queue:
    try:
        with open(queue[0], "rb") as manifest:
            granted = json.loads(call("POST", url + "?ttl=2m", manifest.read()))
    except urllib.error.URLError as error:
        # 409 is no room, and 503 or no answer is no decision. Asking again is always safe.
        if getattr(error, "code", 503) not in (409, 503):
            sys.exit(f"{queue[0]}: {json.load(error)['detail']}")
        time.sleep(1)
        continue
    if subprocess.run(["kubectl", "create", "-n", namespace, "-f", queue.pop(0)]).returncode != 0:
        call("DELETE", f"{url}/{granted['kind']}/{granted['name']}")
