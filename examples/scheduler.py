#!/usr/bin/env python3
"""Admits queued Spark jobs to a namespace as its quotas have room, from podledger's topics alone.

    podledger size -f jobs/*.yaml -o json > queue.json
    scheduler.py --bootstrap-server H:P --cluster prod queue.json -- kubectl create -f 'jobs/{name}.yaml'

It ends when every job has completed. It needs confluent-kafka; docs/topics.md explains each step.
"""
import argparse
import configparser
import json
import subprocess
from datetime import datetime, timezone

from confluent_kafka import OFFSET_BEGINNING, OFFSET_END, Consumer, KafkaError, KafkaException, TopicPartition

MAX_SILENCE_SECONDS = 20


class Books:
    """One cluster's current records, and whether they can be trusted."""

    def __init__(self, client, prefix, cluster):
        settings = {**client, "group.id": "unused", "enable.auto.commit": False}
        self.consumer = Consumer({**settings, "isolation.level": "read_committed", "enable.partition.eof": True})
        # Only this view's end offsets lie beyond a transaction that is still being closed.
        self.uncommitted = Consumer({**settings, "isolation.level": "read_uncommitted"})
        self.prefix, self.cluster = prefix, cluster
        self.tables = {"namespaces": {}, "applications": {}}
        self.heartbeats = {}
        self.read = {}  # The next offset of each topic and partition.
        self.unread = None  # The end offsets to reach, once they have been taken.
        self.partitions = list(self.consumer.list_topics(prefix + "heartbeats", 10).topics[prefix + "heartbeats"].partitions)
        starts = {"namespaces": OFFSET_BEGINNING, "applications": OFFSET_BEGINNING, "heartbeats": OFFSET_END}
        places = [TopicPartition(prefix + name, p, start) for name, start in starts.items() for p in self.partitions]
        # Fixed now, so that no completion of a job that we submit can come before it.
        places += [TopicPartition(*place, end) for place, end in self.ends(["completions"]).items()]
        self.consumer.assign(places)

    def ends(self, names):
        places = [(self.prefix + name, p) for name in names for p in self.partitions]
        return {place: self.uncommitted.get_watermark_offsets(TopicPartition(*place), 10)[1] for place in places}

    def poll(self):
        """Applies the next record, and returns it if it is a completion."""
        message = self.consumer.poll(1)
        if message is None:
            return None
        if message.error():
            if message.error().code() == KafkaError._PARTITION_EOF:
                # A partition usually ends in a transaction marker, which no message reports; this event does.
                self.reached(message, message.offset())
            # librdkafka demands a group and looks it up, although this consumer joins none.
            elif message.error().code() != KafkaError.GROUP_AUTHORIZATION_FAILED:
                raise KafkaException(message.error())
            return None
        self.reached(message, message.offset() + 1)
        name, key = message.topic()[len(self.prefix):], message.key().decode()
        value = message.value() and json.loads(message.value())
        if not key.startswith(self.cluster + "/"):
            return None
        if name == "heartbeats":
            self.heartbeats[message.partition()] = value
            if self.unread is None and self.is_live():
                self.unread = {place: end for place, end in self.ends(self.tables).items() if end > self.read.get(place, 0)}
        elif name in self.tables:
            self.tables[name].pop(key, None)
            if value:
                self.tables[name][key] = value
        return value if name == "completions" else None

    def reached(self, message, offset):
        place = (message.topic(), message.partition())
        self.read[place] = offset
        if self.unread and offset >= self.unread.get(place, 0):
            self.unread.pop(place, None)

    def is_live(self):
        def live(beat):
            as_of = datetime.strptime(beat["asOf"][:19], "%Y-%m-%dT%H:%M:%S").replace(tzinfo=timezone.utc)
            recent = (datetime.now(timezone.utc) - as_of).total_seconds() < MAX_SILENCE_SECONDS
            return beat["synced"] and recent and all(kind["state"] != "stale" for kind in beat["kinds"].values())

        return len(self.heartbeats) == len(self.partitions) and all(map(live, self.heartbeats.values()))

    def can_be_trusted(self):
        return self.unread == {} and self.is_live()


class Scheduler:
    def __init__(self, books, queue, command):
        self.books, self.queue, self.command = books, queue, command
        self.running = {}  # Our own record of the jobs that we admitted, by application key.
        self.unconfirmed = set()  # Those that the namespace's totals do not include yet.

    def key(self, job):
        return "{}/{namespace}/{kind}.{group}/{name}".format(self.books.cluster, **job)

    def namespace(self, job):
        return self.books.tables["namespaces"].get(self.books.cluster + "/" + job["namespace"])

    def is_included(self, key):
        application, namespace = self.books.tables["applications"].get(key), self.namespace(self.running[key])
        if application:
            self.running[key].setdefault("offset", application["position"]["offset"])
        return namespace and namespace["position"]["offset"] >= self.running[key].get("offset", float("inf"))

    def has_room(self, job):
        # This takes every quota to apply. POST .../fit also knows scopes and LimitRanges.
        namespace = self.namespace(job)
        return namespace and all(
            need <= quota["free"].get(resource, need) for quota in namespace["quotas"] for resource, need in job["total"].items()
        )

    def run(self):
        while self.queue or self.running:
            completion = self.books.poll()
            if completion and self.running.pop(self.key(completion), None):
                print("released", completion["name"], completion["outcome"], flush=True)
            self.unconfirmed = {key for key in self.unconfirmed if key in self.running and not self.is_included(key)}
            if self.queue and not self.unconfirmed and self.books.can_be_trusted() and self.has_room(self.queue[0]):
                job = self.queue.pop(0)
                subprocess.run([word.format(**job) for word in self.command], check=True, stdout=subprocess.DEVNULL)
                self.running[self.key(job)] = job
                self.unconfirmed.add(self.key(job))
                print("admitted", job["name"], flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bootstrap-server", required=True)
    parser.add_argument("--kafka-config", type=argparse.FileType(encoding="utf-8-sig"), help="librdkafka's settings, such as those for SASL: NAME=VALUE on each line")
    parser.add_argument("--topic-prefix", default="podledger.")
    parser.add_argument("--cluster", required=True)
    parser.add_argument("queue", type=argparse.FileType(), help="what `podledger size -o json` printed")
    parser.add_argument("command", nargs="+", help="submits a job; {name} and {namespace} are filled in")
    options = parser.parse_args()
    queue = [job for job in json.load(options.queue)["items"] if "error" not in job]
    settings = configparser.ConfigParser(delimiters="=", interpolation=None)
    settings.read_string("[kafka]\n" + (options.kafka_config.read() if options.kafka_config else ""))
    client = {**settings["kafka"], "bootstrap.servers": options.bootstrap_server}
    Scheduler(Books(client, options.topic_prefix, options.cluster), queue, options.command).run()


if __name__ == "__main__":
    main()
