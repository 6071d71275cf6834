"""Every kind of table is read as its file would be."""

import datetime
import io
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

import bpcast

LOCAL = datetime.timezone(datetime.timedelta(hours=-9, minutes=-30))
FORMS = {
    "pandas": lambda frame: frame,
    "index": lambda frame: frame.set_index("date"),
    "index and column": lambda frame: frame.set_index("date", drop=False),
    "unnamed index": lambda frame: frame.set_index("date").rename_axis(None),
    "unnamed index of text": lambda frame: frame.astype({"date": str}).set_index("date").rename_axis(None),
    "Series": lambda frame: frame.set_index("date")["close"],
    "unnamed Series": lambda frame: frame.set_index("date")["close"].rename(None).rename_axis(None),
    "unnamed index of digits": lambda frame: frame.set_index(
        frame["date"].dt.strftime("%Y%m%d").astype(int).values
    )["close"][::-1],
    "old row numbers": lambda frame: frame.set_axis(np.arange(400)[::-1] * 2),
    "periods": lambda frame: frame.set_index("date").to_period("D"),
    "newest first": lambda frame: frame[::-1],
    "nanoseconds": lambda frame: frame.astype({"date": "datetime64[ns]"}),
    "named zone": lambda frame: frame.set_index("date").tz_localize("Asia/Tokyo"),
    "offset": lambda frame: frame.set_index("date").tz_localize(LOCAL),
    "dateutil's zone": lambda frame: frame.set_index("date").tz_localize("dateutil/America/New_York"),
    "date objects": lambda frame: frame.assign(date=frame["date"].dt.date),
    "objects": lambda frame: frame.astype(object),
    "text": lambda frame: frame.astype(str),
    "decimals": lambda frame: frame.assign(close=[Decimal(repr(close)) for close in frame["close"]]),
    "nullable": lambda frame: frame.convert_dtypes(),
    "backed by Arrow": lambda frame: pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype),
    "odd columns": lambda frame: frame.assign(
        a=[[1], {}] * 200, b=[1, "x"] * 200, c=pd.Timedelta(1), d=True, e=1j
    ),
    "polars": pl.from_pandas,
    "polars, lazy": lambda frame: pl.from_pandas(frame).lazy(),
    "polars, days": lambda frame: pl.from_pandas(frame).cast({"date": pl.Date}),
    "polars, zone": lambda frame: pl.from_pandas(frame).with_columns(
        pl.col("date").dt.replace_time_zone("Asia/Tokyo")
    ),
    "polars, odd columns": lambda frame: pl.from_pandas(frame).with_columns(
        a=pl.struct("close"), b=pl.concat_list("close"), c=pl.duration(days=1), d=None, e=pl.lit(1, pl.Int128)
    ),
    "Arrow": pa.table,
    "Arrow, chunks": lambda frame: pa.Table.from_batches(pa.table(frame).to_batches(70)),
    "Arrow, slice": lambda frame: pa.table(pd.concat([frame[:9], frame], ignore_index=True)).slice(9),
    "Arrow, stream": lambda frame: pa.table(frame).to_reader(),
}


def rows(data, **options):
    table = bpcast.read(data, **options)
    return list(zip(np.asarray(table["date"], "datetime64[us]"), table["value"], strict=True))


@pytest.mark.parametrize("form", FORMS)
def test_dates_and_values_arrive_whole(prices, form):
    assert rows(FORMS[form](prices)) == list(zip(prices["date"].to_numpy(), prices["close"], strict=True))


@pytest.mark.parametrize(
    "form",
    [
        np.array,
        list,
        tuple,
        pd.Series,
        pl.Series,
        pa.array,
        lambda x: np.c_[x],
        lambda x: pa.chunked_array([x]),
    ],
)
def test_bare_values_are_numbered_from_one(prices, form):
    table = bpcast.read(form(prices["close"].tolist()))
    assert list(table["date"]) == list(range(1, 401)) and list(table["value"]) == list(prices["close"])


def test_panels_of_any_layout_are_read_alike(prices):
    long = pd.concat(
        [prices.assign(symbol="AAPL"), prices.assign(symbol="MSFT", close=prices["close"].to_numpy()[::-1])]
    )
    expected = long.rename(columns={"close": "value"})[["symbol", "date", "value"]].reset_index(drop=True)
    two_levels, coded = long.pivot(index="date", columns="symbol"), long.astype({"symbol": "category"})
    two_levels.to_parquet("levels.parquet")
    indexed = long.set_index(["symbol", "date"])
    for data in [
        long,
        coded,
        pa.table(coded),
        indexed,
        indexed.rename_axis([None, None]),
        two_levels["close"],
        two_levels,
        two_levels.swaplevel(axis=1),
        "levels.parquet",
    ]:
        assert_frame_equal(bpcast.read(data), expected, check_exact=True)
    assert_frame_equal(bpcast.read(pl.from_pandas(coded)).to_pandas(), expected, check_dtype=False)


def test_missing_values_are_dropped_and_said(prices, caplog):
    holed = prices.assign(close=prices["close"].where(prices.index != 7))
    for data in [holed, holed.convert_dtypes(), pl.from_pandas(holed), pa.table(holed)]:
        caplog.clear()
        assert rows(data) == rows(prices.drop(7)) and "1 row" in caplog.text
    assert len(bpcast.read(np.ma.masked_invalid(holed["close"].to_numpy()))) == 399


def test_times_keep_their_clock_unless_a_zone_is_set(prices):
    hours = pd.date_range("2024-01-02 09:30", periods=400, freq="h", tz="America/New_York")
    assert bpcast.read(prices.assign(date=hours))["date"][0] == pd.Timestamp("2024-01-02 09:30")
    assert bpcast.read(prices.assign(date=hours), timezone="UTC")["date"][0] == pd.Timestamp(
        "2024-01-02 14:30"
    )


def test_a_file_is_read_as_the_command_reads_it(command):
    Path("export.csv").write_bytes("日期;收盘价;成交量\n2024/1/3;11,5;7\n2024/1/2;10,25;9\n".encode("gbk"))
    printed = pd.read_csv(
        io.StringIO(command("data", "export.csv", "--csv", "--column", "volume")), parse_dates=["date"]
    )
    assert_frame_equal(bpcast.read(Path("export.csv"), column="volume"), printed, check_dtype=False)
    assert bpcast.read("export.csv")["value"].tolist() == [10.25, 11.5]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda frame: frame.assign(close=frame["close"].astype(object).where(frame.index != 11, "soon")),
            "data:12: .*soon",
        ),
        (lambda frame: frame.assign(close=np.nan), "empty"),
        (lambda frame: frame.assign(date=frame["date"].clip(upper=frame["date"][398])), "twice"),
        (lambda frame: frame.set_axis(["date", "close", "close"], axis=1), 'two columns are named "close"'),
        (lambda frame: frame[:0], "no rows"),
        (lambda frame: pa.table(frame).slice(0, 0), "no rows"),
        (lambda frame: pd.DataFrame(), "no rows"),
        (lambda frame: pl.DataFrame(), "no rows"),
        (lambda frame: frame[["close", "volume"]].to_numpy(), r"shape \(400, 2\)"),
        (lambda frame: 3.5, "cannot be float"),
        (lambda frame: None, "cannot be None"),
    ],
)
def test_bad_data_is_a_value_error_with_its_fix(prices, spoil, message):
    with pytest.raises(ValueError, match=f"{message}.*\n help: "):
        bpcast.read(spoil(prices))


def test_a_damaged_file_is_refused_without_a_panic_message(prices, capfd):
    whole = prices.to_parquet()
    for at in range(len(whole) - 400, len(whole) - 8, 7):
        Path("bad.parquet").write_bytes(whole[:4] + whole[at:])
        with pytest.raises(ValueError, match="help: "):
            bpcast.read("bad.parquet")
    assert capfd.readouterr().err == ""
