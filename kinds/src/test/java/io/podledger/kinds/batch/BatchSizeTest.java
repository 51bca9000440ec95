package io.podledger.kinds.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.Yaml;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.SubmittedManifests;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.Submission;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** In these manifests, {@code POD(2)} is a template that requests two cores. */
class BatchSizeTest {
    private static final Path CASES = Path.of("src/test/resources/cases/batch");

    static List<KubeObject> recorded() throws IOException {
        return Yaml.objects(Files.readAllBytes(CASES.resolve("jobs.json")));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("recorded")
    void shouldRequestWhatKueueSays(KubeObject job) throws IOException {
        JsonNode expected = Json.read(Files.readAllBytes(CASES.resolve("expected.json")), JsonNode.class);
        Amount total = PodSet.totalOf(submissionOf(job).podSets());
        assertThat(Json.tree(total.only(key -> key.equals(Amount.PODS) || key.startsWith("requests."))))
                .isEqualTo(expected.get(job.meta().namespace()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ray.io/v1 RayCluster | headGroupSpec: {template: POD(1)}, workerGroupSpecs: [{groupName: a, minReplicas: 3, template: POD(2)}] | head 1x1000, a 3x2000
        ray.io/v1 RayCluster | headGroupSpec: {template: POD(1)}, workerGroupSpecs: [{groupName: a, replicas: 9, maxReplicas: 2, numOfHosts: 4, template: POD(2)}] | head 1x1000, a 8x2000
        ray.io/v1 RayCluster | headGroupSpec: {template: POD(1)}, workerGroupSpecs: [{groupName: a, replicas: 2, suspend: true, template: POD(2)}] | head 1x1000, a 0x2000
        ray.io/v1 RayCluster | headGroupSpec: {template: POD(1)}, historyServerOptions: {collectorOptions: {resources: {limits: {cpu: 1}}}} | head 1x2000
        ray.io/v1 RayJob | clusterSelector: {ray.io/cluster: shared} | submitter 1x500
        ray.io/v1 RayJob | rayClusterSpec: {headGroupSpec: {template: POD(1)}}, submitterPodTemplate: POD(3) | head 1x1000, submitter 1x3000
        ray.io/v1 RayService | rayClusterConfig: {enableInTreeAutoscaling: true, headGroupSpec: {template: POD(1)}} | head 1x1500
        jobset.x-k8s.io/v1alpha2 JobSet | replicatedJobs: [{name: a, replicas: 3, template: {spec: {parallelism: 4, completions: 2, template: POD(1)}}}] | a 6x1000
        kubeflow.org/v1 TFJob | tfReplicaSpecs: {Worker: {template: POD(1)}, Chief: {template: POD(2)}} | chief 1x2000, worker 1x1000
        kubeflow.org/v2beta1 MPIJob | mpiReplicaSpecs: {Launcher: {template: POD(1)}, Worker: {template: POD(2)}} | launcher 1x1000, worker 0x2000
        batch.volcano.sh/v1alpha1 Job | tasks: [{replicas: 2, template: POD(1)}, {name: idle, template: POD(2)}] | default0 2x1000, idle 0x2000
        argoproj.io/v1alpha1 Workflow | entrypoint: a, templates: [{name: a, script: {resources: {limits: {cpu: 2}}}, sidecars: [{name: s, resources: {requests: {cpu: 1}}}]}] | a 1x3000
        flink.apache.org/v1beta1 FlinkDeployment | FLINK, job: {parallelism: 5}, flinkConfiguration: {taskmanager: {numberOfTaskSlots: 2}} | jobmanager 1x1000, taskmanager 3x2000
        flink.apache.org/v1beta1 FlinkDeployment | FLINK, job: {parallelism: 5}, flinkConfiguration: {kubernetes.taskmanager.cpu: '0.5'} | jobmanager 1x1000, taskmanager 5x500
        flink.apache.org/v1beta1 FlinkDeployment | FLINK | jobmanager 1x1000, taskmanager 0x1000
        flink.apache.org/v1beta1 FlinkDeployment | FLINK, mode: standalone, podTemplate: POD(3) | jobmanager 1x4000, taskmanager 1x4000
        """)
    void shouldMakeThePodsThatItsOperatorWould(String kind, String spec, String pods) {
        assertThat(describe(submissionOf(object(
                        kind,
                        spec.replace(
                                "FLINK",
                                "jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}}")))))
                .isEqualTo(pods);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        resource: {memory: 2048m}                                     | 2048 | 2048
        resource: {memory: 2Gi}                                       | 2048 | 2048
        resource: {memory: 1.5g}                                      | 1430 | 1430
        resources: {limits: {memory: 1024 mb}}                        | 1024 | 1024
        resources: {requests: {memory: 1Gi}, limits: {memory: 1.5Gi}} | 1024 | 1536
        """)
    void shouldReadMemoryAsFlinkDoes(String jobManager, long request, long limit) {
        Amount pod = submissionOf(
                        object("flink.apache.org/v1beta1 FlinkDeployment", "jobManager: {" + jobManager + "}"))
                .podSets()
                .get(0)
                .amount();
        assertThat(List.of(
                        pod.get(Amount.MEMORY).longValue() >> 20,
                        pod.get("limits.memory").longValue() >> 20))
                .containsExactly(request, limit);
    }

    @ParameterizedTest
    @CsvSource({"false,jobmanager 1x4000", "true,jobmanager 1x6000"})
    void shouldMergeFlinksTemplatesByPlaceOrByName(boolean byName, String pods) {
        String spec = "flinkConfiguration: {kubernetes.operator.pod-template.merge-arrays-by-name: " + byName
                + "}, podTemplate: POD(2),"
                + "jobManager: {resource: {memory: 1g}, podTemplate: {spec: {containers: [{name: other, resources: {requests: {cpu: 3}}}]}}}";
        assertThat(describe(submissionOf(object("flink.apache.org/v1beta1 FlinkDeployment", spec))))
                .isEqualTo(pods);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        argoproj.io/v1alpha1 Workflow | entrypoint: a, templates: [{name: a, dag: {}}] | its steps decide
        argoproj.io/v1alpha1 Workflow | entrypoint: a, podSpecPatch: x, templates: [{name: a, container: {}}] | is patched
        argoproj.io/v1alpha1 CronWorkflow | workflowSpec: {workflowTemplateRef: {name: etl}} | the template etl
        trainer.kubeflow.org/v1alpha1 TrainJob | runtimeRef: {name: torch} | ClusterTrainingRuntime torch
        flink.apache.org/v1beta1 FlinkDeployment | job: {parallelism: 1} | no process memory
        """)
    void shouldSayWhyASizeCannotBeKnown(String kind, String spec, String why) {
        KubeObject job = object(kind, spec);
        assertThat(submissionOf(job).unknown()).contains(why);
        assertThat(Kinds.contributionOf(job).definition().problem().reason()).contains(why);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {numNodes: 2, torch: {}}                       | {}                                                    | data 1x1000, node 2x2000
        {numNodes: 2, torch: {}}                       | {numNodes: 5, resourcesPerNode: {requests: {cpu: 8}}} | data 1x1000, node 5x8000
        {numNodes: 1, mpi: {runLauncherAsNode: true}}  | {numNodes: 5}                                         | data 1x1000, node 4x2000
        """)
    void shouldSizeATrainJobByARuntimeThatComesAfterIt(String policy, String trainer, String pods) {
        String step =
                "{name: %s, replicas: 3, template: {metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: %s}}, spec: {template: %s}}}";
        String text = manifest("trainer.kubeflow.org/v1alpha1 TrainJob", "runtimeRef: {name: job}, trainer: " + trainer)
                + "\n---\n"
                + manifest(
                        "trainer.kubeflow.org/v1alpha1 ClusterTrainingRuntime",
                        "mlPolicy: " + policy + ", template: {spec: {replicatedJobs: ["
                                + step.formatted("data", "dataset-initializer", "POD(1)") + ", "
                                + step.formatted("node", "trainer", "POD(2)") + "]}}");
        var submitted = new SubmittedManifests("default");
        new Manifests("test", "default", List.of(), submitted::add)
                .givingOtherKindsTo(submitted::addOther)
                .read(new ByteArrayInputStream(text.getBytes(UTF_8)));
        assertThat(describe(submissionOf(submitted.entries().get(0).object()))).isEqualTo(pods);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ray.io/v1 RayCluster | workerGroupSpecs: [] | spec.headGroupSpec.template.spec.containers: is missing
        ray.io/v1 RayJob | clusterSelector: {a: b}, submissionMode: Other | spec.submissionMode: expected K8sJobMode
        kubeflow.org/v1 PyTorchJob | tfReplicaSpecs: {} | spec.pytorchReplicaSpecs: is missing
        jobset.x-k8s.io/v1alpha2 JobSet | replicatedJobs: [{replicas: -1}] | spec.replicatedJobs[0].replicas: expected a count
        """)
    void shouldNameTheFieldOfASpecThatMakesNoPods(String kind, String spec, String problem) {
        assertThatThrownBy(() -> submissionOf(object(kind, spec))).hasMessageStartingWith(problem);
    }

    private static String describe(Submission submission) {
        return submission.podSets().stream()
                .map(set -> set.name() + " " + set.count() + "x" + set.amount().get(Amount.CPU))
                .collect(Collectors.joining(", "));
    }

    private static Submission submissionOf(KubeObject object) {
        return Kinds.submitterOf(object).orElseThrow().submissionOf(object);
    }

    private static KubeObject object(String kind, String spec) {
        return Yaml.object(manifest(kind, spec));
    }

    private static String manifest(String kind, String spec) {
        return "{apiVersion: %s, metadata: {name: job}, spec: {%s}}"
                .formatted(
                        kind.replace(" ", ", kind: "),
                        spec.replaceAll(
                                "POD\\((\\d+)\\)",
                                "{spec: {containers: [{name: node, resources: {requests: {cpu: $1}}}]}}"));
    }
}
