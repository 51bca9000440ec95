package io.podledger.api.route;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.history.History;
import io.podledger.history.past.PaidRates;
import io.podledger.history.past.Past;
import io.podledger.history.runs.RunTotals;
import io.podledger.model.AppRef;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.output.Completion;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies teams and prices to answers that are made of stored records, which know neither. */
public record Billing(QueryRouter router) {
    /** Each with all that its run consumed, and what that cost. */
    public List<ObjectNode> completions(Past past, List<Completion> runs) {
        Prices prices = router.terms().prices();
        Map<String, Map<String, RunTotals.Total>> totals = runs.stream()
                .collect(Collectors.groupingBy(
                        Completion::cluster,
                        Collectors.collectingAndThen(Collectors.toList(), some -> RunTotals.of(past, some))));
        return runs.stream()
                .map(run -> {
                    ObjectNode json = completion(run);
                    RunTotals.Total total =
                            requireNonNull(totals.get(run.cluster())).get(run.id());
                    if (total != null) {
                        json.set("totalResourceSeconds", Json.tree(Consumption.seconds(total.held())));
                    }
                    if (prices != null && total != null) {
                        json.put("cost", total.cost().text()).put("currency", prices.currency());
                        if (!total.cost().unpriced().isEmpty()) {
                            json.set("unpriced", Json.tree(total.cost().unpricedHours()));
                        }
                    }
                    return json;
                })
                .toList();
    }

    /** With only what the teams file mends. */
    public ObjectNode completion(Completion run) {
        var json = (ObjectNode) Json.tree(run);
        mendTeam(json, run.finishedAt());
        return json;
    }

    /** An application, a page of them, or a page of namespaces that have them. */
    Object applications(Object answer) {
        if (router.terms().teams().mendsNothing()) {
            return answer;
        }
        JsonNode json = Json.tree(answer);
        mendTeams(json);
        return json;
    }

    /** Each saving at the rates that its workload has lately paid. One that an autoscaler would undo has none. */
    Object advice(Object page, String cluster, History history) {
        Prices prices = router.terms().prices();
        if (prices == null) {
            return page;
        }
        var json = (ObjectNode) Json.tree(page);
        Optional<PaidRates> paid = PaidRates.of(
                router,
                history,
                cluster,
                json.path("items")
                        .valueStream()
                        .map(item -> item.path("namespace").asText())
                        .collect(Collectors.toSet()));
        for (JsonNode item : json.path("items")) {
            var workload = new AppRef(
                    item.path("group").asText(),
                    item.path("kind").asText(),
                    item.path("name").asText());
            Stream.concat(Stream.of(item), item.path("containers").valueStream())
                    .forEach(part -> paid.filter(
                                    rates -> !item.path("scaledByUse").asBoolean())
                            .flatMap(rates -> rates.hourlyCostOf(
                                    Json.MAPPER.convertValue(part.path("saving"), Amount.class),
                                    item.path("namespace").asText(),
                                    workload))
                            .ifPresent(saved -> ((ObjectNode) part).put("hourlySaving", saved)));
        }
        return json.put("currency", prices.currency());
    }

    private void mendTeams(JsonNode json) {
        if (json.has("kind") && json instanceof ObjectNode application) {
            mendTeam(application, router.now());
        }
        Stream.of("items", "applications").forEach(list -> json.path(list).forEach(this::mendTeams));
    }

    private void mendTeam(ObjectNode record, Instant time) {
        String team = router.terms()
                .teams()
                .of(record.path("namespace").asText(), record.path("team").textValue(), time);
        if (team == null) {
            record.remove("team");
        } else {
            record.put("team", team);
        }
    }
}
