package io.podledger.api.admission;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.admission.ReservationQueries;
import io.podledger.api.access.Caller;
import io.podledger.api.access.Right;
import io.podledger.api.peer.Peers;
import io.podledger.api.peer.RoutedPartitions;
import io.podledger.api.route.HttpRequests;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.KubeObject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Answers the API server's AdmissionReviews.
 *
 * @param denies it refuses what does not fit, and does not only warn
 * @param deniesInDoubt it also refuses where the books cannot tell
 */
public record Webhook(boolean denies, boolean deniesInDoubt) {
    /** Within the time-out that the chart gives the webhook, whatever another instance does. */
    private static final Duration LONGEST = Duration.ofMillis(2500);

    private static final Executor THREADS = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "podledger-review");
        thread.setDaemon(true);
        return thread;
    });

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** An object and its old self. The body's limit alone would let a tree take a hundred megabytes. */
    private static final ObjectReader REVIEWS = Json.MAPPER
            .reader()
            .with(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(600_000)
                            .build())
                    .build());

    /** Long enough for a controller to make the pods of what was admitted. */
    static final Duration TTL = Duration.ofSeconds(30);

    void admit(Context context, LoggedRequests requests, RecentAdmissions recent, RoutedPartitions partitions)
            throws IOException {
        long deadline = System.nanoTime() + LONGEST.toNanos();
        Question question = HttpRequests.question(context, Route.ADMISSION);
        byte[] body = HttpRequests.body(context);
        JsonNode request = HttpRequests.parse(body, () -> requestIn(body));
        ObjectNode review = Json.MAPPER
                .createObjectNode()
                .put("apiVersion", "admission.k8s.io/v1")
                .put("kind", "AdmissionReview");
        ObjectNode response = review.putObject("response")
                .put("uid", request.get("uid").asText())
                .put("allowed", true);
        String subject = "podledger: " + request.at("/kind/kind").asText() + " "
                + request.at("/object/metadata/name").asText();
        JsonNode answer;
        try {
            KubeObject object = inTime(deadline, () -> askingForMore(request, question, requests.router()))
                    .orElse(null);
            boolean hasItsName = !request.at("/object/metadata").hasNonNull("generateName")
                    || !request.path("operation").asText().equals("CREATE");
            // A review may wait, and its facts are all that it needs then.
            ((ObjectNode) request).remove(List.of("object", "oldObject"));
            if (object == null) {
                answer = MissingNode.getInstance();
            } else {
                var key = new NamespaceKey(
                        inTime(deadline, () -> requests.router().cluster(question.optionalName("cluster"))),
                        object.meta().namespace());
                if (request.path("dryRun").asBoolean()) {
                    answer =
                            inTime(deadline, () -> new ReservationQueries(requests.router()).fit(key, List.of(object)));
                } else if (passOn(context, body, partitions, key)) {
                    return;
                } else {
                    answer = recent.judge(requests.router(), key, object);
                    // Another webhook may yet refuse it. Its next try has a new name then, and would not replace the
                    // reservation.
                    if (denies
                            && hasItsName
                            && RecentAdmissions.fits(answer)
                            && requests.caller().rights().contains(Right.RESERVE)) {
                        answer = inTime(deadline, () -> reserve(request, requests, key, object));
                    }
                }
            }
        } catch (Failure | ProblemException e) {
            answer =
                    Json.MAPPER.createObjectNode().put("verdict", "cannot_tell").put("reason", e.getMessage());
        }
        boolean doubted = answer.path("verdict").asText().equals("cannot_tell");
        if (doubted || answer.path("verdict").asText().equals("does_not_fit")) {
            String message = subject
                    + (doubted ? " may not fit: " : " does not fit: ")
                    + answer.path("reason").asText();
            if (denies && (deniesInDoubt || !doubted)) {
                response.put("allowed", false)
                        .putObject("status")
                        .put("code", HttpStatus.FORBIDDEN.getCode())
                        .put("message", message);
            } else {
                response.putArray("warnings").add(message);
            }
        }
        context.contentType("application/json").result(Json.write(review));
    }

    private static <T> T inTime(long deadlineNanos, Supplier<T> work) {
        try {
            return QueryRouter.await(CompletableFuture.supplyAsync(work, THREADS)
                    .orTimeout(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS));
        } catch (CompletionException e) {
            throw e.getCause() instanceof TimeoutException
                    ? Failure.unavailable("the books have not answered in time")
                    : e;
        }
    }

    private static Optional<KubeObject> askingForMore(JsonNode request, Question question, QueryRouter router) {
        // Only a declared kind needs the books to be read, so that nothing else waits for them.

        GroupKind kind = new GroupKind(
                request.at("/kind/group").asText(), request.at("/kind/kind").asText());
        boolean mayBeDeclared = (Kinds.find(kind).isEmpty()
                        || request.at("/object/metadata").has("ownerReferences"))
                && Set.of("CREATE", "UPDATE").contains(request.path("operation").asText())
                && request.path("subResource").asText().isEmpty();
        return AdmissionReviewReader.in(
                request,
                mayBeDeclared
                        ? router.source(router.cluster(question.optionalName("cluster")))
                                .kinds()
                        : List.of());
    }

    /** Fit's answer. */
    private static JsonNode reserve(JsonNode request, LoggedRequests requests, NamespaceKey key, KubeObject object) {
        var user = new Caller(
                requests.router().grant(),
                Set.of(),
                Names.coerce(request.at("/userInfo/username").asText()));
        JsonNode answer = new LoggedRequests(requests.log(), requests.router(), user)
                .reserve(key, List.of(object), TTL, PATIENCE)
                .answer();
        if (answer == null) {
            throw Failure.unavailable("the books do not have its namespace");
        }
        return answer;
    }

    /** Has the namespace's owner answer. False if that is this instance. */
    private static boolean passOn(Context context, byte[] body, RoutedPartitions partitions, NamespaceKey key) {
        return QueryRouter.await(partitions
                .asked(false, context.header(Peers.FORWARDED) != null)
                .fromHolders(
                        partitions.partitionOf(key),
                        () -> CompletableFuture.completedFuture(false),
                        address -> partitions
                                .peers()
                                .forwardReview(address, context, body)
                                .thenApply(response -> {
                                    if (response.statusCode() != HttpStatus.OK.getCode()) {
                                        throw Failure.unavailable(
                                                "the instance that has its namespace answers " + response.statusCode());
                                    }
                                    context.contentType("application/json").result(response.body());
                                    return true;
                                })));
    }

    private static JsonNode requestIn(byte[] body) {
        JsonNode request;
        try {
            request = REVIEWS.readTree(body).path("request");
        } catch (IOException e) {
            request = MissingNode.getInstance();
        }
        if (!request.hasNonNull("uid")) {
            throw Failure.badInput("the body must be an AdmissionReview of admission.k8s.io/v1");
        }
        return request;
    }
}
