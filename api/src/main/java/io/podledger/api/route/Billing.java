package io.podledger.api.route;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.Tariff;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.history.past.Past;
import io.podledger.history.runs.RunTotals;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.output.Completion;
import java.util.List;
import java.util.Map;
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
        mendTeam(json);
        return json;
    }

    /** An application, a page of them, or a page of namespaces that have them. */
    Object applications(Object answer) {
        if (router.terms().teams().equals(Teams.NONE)) {
            return answer;
        }
        JsonNode json = Json.tree(answer);
        mendTeams(json);
        return json;
    }

    /** Advice has no class of node, so it goes by the rates that name none. */
    Object advice(Object page) {
        Prices prices = router.terms().prices();
        if (prices == null) {
            return page;
        }
        Tariff tariff = prices.at(router.now());
        var json = (ObjectNode) Json.tree(page);
        for (JsonNode item : json.path("items")) {
            Stream.concat(Stream.of(item), item.path("containers").valueStream())
                    .forEach(part -> {
                        Cost saved =
                                tariff.hourlyCostOf(Json.MAPPER.convertValue(part.path("saving"), Amount.class), null);
                        if (saved.unpriced().isEmpty()) {
                            ((ObjectNode) part).put("hourlySaving", saved.text());
                        }
                    });
        }
        return json.put("currency", prices.currency());
    }

    private void mendTeams(JsonNode json) {
        if (json.has("kind") && json instanceof ObjectNode application) {
            mendTeam(application);
        }
        Stream.of("items", "applications").forEach(list -> json.path(list).forEach(this::mendTeams));
    }

    private void mendTeam(ObjectNode record) {
        String team = router.terms()
                .teams()
                .of(record.path("namespace").asText(), record.path("team").textValue());
        if (team == null) {
            record.remove("team");
        } else {
            record.put("team", team);
        }
    }
}
