package io.podledger.kinds.lws;

import io.podledger.kinds.batch.BatchFacts;
import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.batch.BatchPods;
import io.podledger.kinds.batch.BatchPods.Group;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.VolumeReader;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.Volume;
import java.util.List;
import java.util.stream.Stream;

/** One StatefulSet has the leaders, and each leader pod owns another with its workers. */
public final class LeaderWorkerSetFamily implements KindFamily {
    public static final GroupKind KIND = GroupKind.parse("LeaderWorkerSet.leaderworkerset.x-k8s.io");

    /** On all that is made for one. */
    public static final String LABEL = "leaderworkerset.sigs.k8s.io/name";

    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(BatchKinds.service(KIND, "v1", "leaderworkersets", LeaderWorkerSetFamily::read)
                .with(Trait.DECLARABLE));
    }

    private static BatchFacts read(Field set) {
        return BatchFacts.of(set.get("spec"), LeaderWorkerSetFamily::pods, false, BatchStatus.of("Active", null, null));
    }

    private static BatchPods pods(Field spec) {
        Field group = spec.get("leaderWorkerTemplate").require();
        long groups = spec.get("replicas").count(1);
        Field worker = group.get("workerTemplate");
        Field leader = group.get("leaderTemplate");
        List<Volume> volumes = VolumeReader.templates(group.get("volumeClaimTemplates"), false);
        return BatchPods.of(Stream.of(
                                Group.of("leader", leader.isPresent() ? leader : worker, groups),
                                Group.of(
                                        "worker",
                                        worker,
                                        groups * Math.max(0, group.get("size").count(1) - 1)))
                        .map(pods -> pods.with(pods.spec().withVolumes(volumes)))
                        .toList())
                .leavingOut(
                        !spec.at("/rolloutStrategy/rollingUpdateConfiguration/maxSurge")
                                .text("0")
                                .matches("0%?"),
                        "the groups that it surges by during an update");
    }
}
