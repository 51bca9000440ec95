package io.podledger.kinds.spark;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.reader.YuniKornIds;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.kinds.spi.RunStatus.Stage;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.Ending;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodTemplate;
import java.util.Set;

/** The life cycle and size of an application of Apache's operator. */
final class ApacheRules {
    private static final Set<String> FINAL = Set.of("ResourceReleased", "TerminatedWithoutReleaseResources");

    /** The operator hashes an id that is longer, and then only the pods tell it. */
    private static final int MAX_ID_LENGTH = 46;

    static final SparkSizer SIZER = new SparkSizer(ApacheRules::size);

    private ApacheRules() {}

    private static SparkSize size(SparkSpec spec) {
        var conf = new SparkSettings();
        spec.conf().forEach((key, value) -> conf.set(key, value, key));
        return SparkSizing.of(spec, conf);
    }

    static Definition application(Meta meta, ApacheApplicationFacts facts) {
        SparkSpec spec = facts.spec();
        Ending end = facts.attemptEnd();
        String id = meta.name() + "-" + facts.attempt();
        String sparkId = facts.ownAppId() || id.length() > MAX_ID_LENGTH ? null : id;
        PodTemplate driver = spec == null
                ? PodTemplate.EMPTY
                : requireNonNullElse(spec.driver().template(), PodTemplate.EMPTY);
        var details = new RunStatus.Details(
                facts.startTime(),
                end == null ? null : end.time(),
                facts.attempt() + 1,
                new Ids(sparkId, YuniKornIds.expectedId(meta.namespace(), driver, sparkId)),
                end == null || succeeded(end) ? null : requireNonNullElse(end.message(), end.state()));
        var run = new RunStatus(stage(meta, facts), null, details);
        var definition = Definition.of(AppRef.of(GroupKind.APACHE_APPLICATION, meta.name()), null, facts.state(), run);
        return spec == null || run.stage().isFinal()
                ? definition
                : SIZER.declaring(definition, spec, facts.state().startsWith("Running"));
    }

    /** The operator reads the spec when it asks for a driver, and not again until the next attempt. */
    static ApacheApplicationFacts edited(ApacheApplicationFacts last, ApacheApplicationFacts next) {
        boolean sameAttempt = last.attempt() == next.attempt() && !isWaiting(last) && !isWaiting(next);
        return sameAttempt && last.spec() != null
                ? new ApacheApplicationFacts(
                        last.spec(),
                        last.ownAppId() || next.ownAppId(),
                        next.state(),
                        next.attempt(),
                        next.startTime(),
                        next.attemptEnd())
                : next;
    }

    private static boolean isWaiting(ApacheApplicationFacts facts) {
        return facts.state().equals("Submitted") || facts.state().equals("ScheduledToRestart");
    }

    private static Stage stage(Meta meta, ApacheApplicationFacts facts) {
        Ending end = facts.attemptEnd();
        if (FINAL.contains(facts.state())) {
            if (end == null) {
                return meta.deletionTimestamp() == null ? Stage.OVER : Stage.DELETED;
            }
            return succeeded(end) ? Stage.SUCCEEDED : Stage.FAILED;
        } else if (end != null) {
            return succeeded(end) ? Stage.ATTEMPT_SUCCEEDED : Stage.ATTEMPT_FAILED;
        }
        return isWaiting(facts) ? Stage.WAITING : Stage.STARTED;
    }

    private static boolean succeeded(Ending end) {
        return end.state().equals("Succeeded");
    }
}
