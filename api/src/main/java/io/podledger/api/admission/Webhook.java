package io.podledger.api.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.admission.ReservationQueries;
import io.podledger.api.access.Caller;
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
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Answers the API server's AdmissionReviews.
 *
 * @param denies it refuses what does not fit, and does not only warn
 * @param deniesInDoubt it also refuses where the books cannot tell
 */
public record Webhook(boolean denies, boolean deniesInDoubt) {
    /** Within the time-out that the chart gives the webhook. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** Long enough for a controller to make the pods of what was admitted. */
    private static final Duration TTL = Duration.ofSeconds(30);

    void admit(Context context, LoggedRequests requests) throws IOException {
        Question question = HttpRequests.question(context, Route.ADMISSION);
        JsonNode request = requestIn(HttpRequests.body(context));
        ObjectNode review = Json.MAPPER
                .createObjectNode()
                .put("apiVersion", "admission.k8s.io/v1")
                .put("kind", "AdmissionReview");
        ObjectNode response = review.putObject("response")
                .put("uid", request.get("uid").asText())
                .put("allowed", true);
        JsonNode answer;
        try {
            answer = judge(request, question, requests).orElse(MissingNode.getInstance());
        } catch (Failure | ProblemException e) {
            answer =
                    Json.MAPPER.createObjectNode().put("verdict", "cannot_tell").put("reason", e.getMessage());
        }
        String subject = "podledger: " + request.at("/kind/kind").asText() + " "
                + request.at("/object/metadata/name").asText();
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

    /** Fit's answer; empty for what asks for nothing more. */
    private static Optional<JsonNode> judge(JsonNode request, Question question, LoggedRequests requests) {
        // Only a declared kind needs the books to be read, so that nothing else waits for them.
        QueryRouter router = requests.router();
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
                                : List.of())
                .map(object -> {
                    var key = new NamespaceKey(
                            router.cluster(question.optionalName("cluster")),
                            object.meta().namespace());
                    if (request.path("dryRun").asBoolean()) {
                        return new ReservationQueries(router).fit(key, List.of(object));
                    }
                    var user = new Caller(
                            router.grant(),
                            Set.of(),
                            Names.coerce(request.at("/userInfo/username").asText()));
                    JsonNode answer = new LoggedRequests(requests.log(), router, user)
                            .reserve(key, List.of(object), TTL, PATIENCE)
                            .answer();
                    if (answer == null) {
                        throw Failure.unavailable("the books do not have its namespace");
                    }
                    return answer;
                });
    }

    private static JsonNode requestIn(byte[] body) {
        JsonNode request;
        try {
            request = Json.MAPPER.readTree(body).path("request");
        } catch (IOException e) {
            request = MissingNode.getInstance();
        }
        if (!request.hasNonNull("uid")) {
            throw Failure.badInput("the body must be an AdmissionReview of admission.k8s.io/v1");
        }
        return request;
    }
}
