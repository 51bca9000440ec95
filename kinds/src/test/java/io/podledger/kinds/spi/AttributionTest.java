package io.podledger.kinds.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.kinds.Yaml;
import io.podledger.model.facts.KubeObject;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttributionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sparkoperator.k8s.io/app-name: a, spark.operator/spark-app-name: b, spark-app-selector: c | v1 Pod d | | SparkApplication.sparkoperator.k8s.io/a
            spark.operator/spark-app-name: b, spark-app-selector: c    | v1 Pod d                  |          | SparkApplication.spark.apache.org/b
            sparkoperator.k8s.io/launched-by-spark-operator: "true", spark-app-selector: c | v1 Pod d | yunikorn | SparkSubmit/c
            pod-template-hash: 5d9                                     | apps/v1 ReplicaSet web-5d9 |         | Deployment.apps/web
            pod-template-hash: 777                                     | apps/v1 ReplicaSet web-5d9 |         | ReplicaSet.apps/web-5d9
            applicationId: y                                           | batch/v1 Job j            | yunikorn | Job.batch/j
            applicationId: y                                           | x.io/v1 Thing a/b         |          | Thing.x.io/a_b
            applicationId: y, yunikorn.apache.org/app-id: z            |                           | yunikorn | Application.yunikorn.apache.org/z
            applicationId: y-uniqueautogen                             |                           | yunikorn | Application.yunikorn.apache.org/y-u1
            applicationId: y                                           |                           |          | Pod/p
            sparkoperator.k8s.io/app-name: ""                          |                           | yunikorn | Pod/p
            """)
    void shouldTakeTheFirstRuleThatApplies(String labels, String controller, String scheduler, String application) {
        String owner = controller == null
                ? ""
                : "{apiVersion: %s, kind: %s, name: %s, controller: true}"
                        .formatted((Object[]) controller.split(" ", -1));
        KubeObject pod = Yaml.pod(
                "labels: {" + labels + "}, ownerReferences: [" + owner + "]",
                "containers: [{name: c}], schedulerName: " + scheduler,
                "");
        assertThat(Kinds.contributionOf(pod).holding().application()).hasToString(application);
    }
}
