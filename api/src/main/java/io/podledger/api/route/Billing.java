package io.podledger.api.route;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.Tariff;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.runs.RunCosts;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.output.Completion;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Applies teams and prices to answers that are made of stored records, which know neither. */
public record Billing(QueryRouter router) {
    /** Of completions, each with its run's cost. */
    Object completions(Page<Completion> page) {
        if (router.terms().equals(BillingTerms.NONE)) {
            return page;
        }
        return ((ObjectNode) Json.tree(page))
                .set("items", Json.MAPPER.createArrayNode().addAll(completions(page.items())));
    }

    JsonNode completion(Found<Completion> run) {
        return completions(List.of(run.value())).get(0).set("freshness", Json.tree(run.freshness()));
    }

    public List<ObjectNode> completions(List<Completion> runs) {
        Prices prices = router.terms().prices();
        Map<String, Cost> costs = prices == null ? Map.of() : RunCosts.of(router, prices, runs);
        return runs.stream()
                .map(run -> {
                    var json = (ObjectNode) Json.tree(run);
                    mendTeam(json);
                    Cost cost = costs.get(run.id());
                    if (prices != null && cost != null) {
                        json.put("cost", cost.text()).put("currency", prices.currency());
                        if (!cost.unpriced().isEmpty()) {
                            json.set("unpriced", Json.tree(cost.unpricedHours()));
                        }
                    }
                    return json;
                })
                .toList();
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
