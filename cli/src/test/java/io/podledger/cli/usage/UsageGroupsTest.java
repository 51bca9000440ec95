package io.podledger.cli.usage;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.cli.Call;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UsageGroupsTest {
    private static final String CLUSTER = """
            {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {owner: ml}}, spec: {nodeName: one, containers: [{name: c, resources: {requests: {cpu: 3}}}]}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}]}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: one, labels: {pool: big}}, status: {allocatable: {cpu: 8, memory: 32Gi}}}
            """;

    @Test
    void shouldEndWithWhatTheNodesOffer() {
        assertThat(usage().out())
                .containsIgnoringWhitespaces("1 NODE CPU MEMORY allocatable 8 32Gi placed 3 0 idle 5 32Gi");
    }

    @Test
    void shouldGroupByTeam() {
        assertThat(usage("--group-by", "team", "--team-label", "team,owner").out())
                .containsIgnoringWhitespaces("ml 1 1 3 0 3 unattributed 1 1 1 0 1");
    }

    @Test
    void shouldGroupByClassOfNode() {
        assertThat(usage("--group-by", "node", "--node-labels", "pool").out())
                .containsIgnoringWhitespaces("big 1 8 5 32Gi 32Gi");
    }

    private static Call usage(String... more) {
        return Call.of(
                CLUSTER,
                Stream.concat(Stream.of("usage", "--from", "-"), Stream.of(more))
                        .toArray(String[]::new));
    }
}
