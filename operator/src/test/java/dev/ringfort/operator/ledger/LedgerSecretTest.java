package dev.ringfort.operator.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.manifest.Slot;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerSecretTest {
    private static final Names NAMES = new Names("shop");
    private static final Ledger LEDGER =
            new Ledger(new UUID(0, 1), "claim", List.of(Ledger.Seat.joined(new Slot("dc_east", 0), new UUID(0, 2))));
    private static final String FIRST_FORMAT = """
            {"format": 1, "founderClaim": "claim", "seats": [
              {"slot": {"datacenter": "dc_east", "ordinal": 0}, "hostId": "00000000-0000-0000-0000-000000000002", "joined": true}]}
            """;

    @Test
    void aLedgerIsReadAsItWasWrittenFromASecretWithoutAnOwner() {
        Ledger ledger = LEDGER.with(Ledger.Seat.invited(new Slot("dc_east", 1), new UUID(0, 3), new UUID(0, 4)))
                .with(Ledger.Seat.joined(new Slot("dc_east", 2), new UUID(0, 5))
                        .withLeavingClaim("old")
                        .asDeparted());
        Secret secret = new LedgerSecret("data", NAMES, null).holding(ledger);

        assertThat(new LedgerSecret("data", NAMES, secret).ledger()).contains(ledger);
        assertThat(secret.getMetadata().getOwnerReferences()).isEmpty();
    }

    @Test
    void theFirstFormatIsStillRead() {
        assertThat(stored(FIRST_FORMAT).ledger()).contains(LEDGER);
    }

    @Test
    void aWriteNamesTheVersionThatWasRead() {
        assertThat(stored(FIRST_FORMAT).holding(LEDGER).getMetadata().getResourceVersion())
                .isEqualTo("41");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{", "{\"format\": 1}", "{\"format\": 3, \"seats\": []}"})
    void aSecretThatCannotBeReadNeverPassesForNone(String json) {
        assertThatThrownBy(() -> stored(json).ledger()).hasMessageContaining("Secret shop-identity does not hold");
    }

    private static LedgerSecret stored(String json) {
        var base64 = Base64.getEncoder();
        Secret secret = new SecretBuilder()
                .withNewMetadata()
                .withResourceVersion("41")
                .endMetadata()
                .addToData(
                        "cluster-id",
                        base64.encodeToString(LEDGER.clusterId().toString().getBytes(UTF_8)))
                .addToData("ledger", base64.encodeToString(json.getBytes(UTF_8)))
                .build();
        return new LedgerSecret("data", NAMES, secret);
    }
}
