package dev.ringfort.core.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import org.junit.jupiter.api.Test;

class CellsTest {
    private static final int COLUMN = Cells.FIRST_USER_COLUMN;

    @Test
    void aCellExpiresAtItsDeadlineAlsoPast2038() {
        long now = 1L << 32;
        Cells cells = new CellWriter(8)
                .value(COLUMN, Bytes.EMPTY, Bytes.EMPTY, 1, 10, now)
                .finish();
        assertThat(cells.isLive(now + 9)).isTrue();
        assertThat(cells.isLive(now + 10)).isFalse();
    }

    @Test
    void onlyTheRowMarkerAndUsersValuesKeepARowAlive() {
        assertThat(new CellWriter(8)
                        .value(Cells.ROW, Bytes.EMPTY, Bytes.EMPTY, 1, 0, 0)
                        .finish()
                        .isLive(0))
                .isTrue();
        assertThat(new CellWriter(8)
                        .value(COLUMN - 1, Bytes.EMPTY, Bytes.EMPTY, 1, 0, 0)
                        .finish()
                        .isLive(0))
                .isFalse();
        assertThat(new CellWriter(8)
                        .tombstone(COLUMN, Bytes.EMPTY, 1, 5)
                        .finish()
                        .isLive(0))
                .isFalse();
    }

    @Test
    void cellsOutOfOrderAreRefused() {
        CellWriter cells = new CellWriter(8).tombstone(COLUMN + 1, Bytes.utf8("b"), 1, 0);
        assertThatThrownBy(() -> cells.tombstone(COLUMN, Bytes.EMPTY, 1, 0)).hasMessageContaining("out of order");
        assertThatThrownBy(() -> cells.tombstone(COLUMN + 1, Bytes.utf8("b"), 1, 0))
                .hasMessageContaining("out of order");
        assertThatThrownBy(() -> cells.erasure(COLUMN + 1, 1, 0)).hasMessageContaining("out of order");
    }
}
