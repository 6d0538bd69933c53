import json
from dataclasses import replace

import pytest
from hypothesis import given

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.experiments.predictions import pack_labels, unpack_labels
from chunkstudio.experiments.published import (
    published_f1,
    published_rows,
    published_switchboard_rows,
)
from chunkstudio.experiments.results import Result, read_rows, write_rows
from chunkstudio.experiments.summary import best_settings, points
from tests.support import corpora

ROW = Result(
    parser="mbl",
    settings="k=5,ties=timbl",
    noise="all",
    rate=12.5,
    seed=2,
    train="=1+1",
    share=33.3333,
    drop_interjections=True,
    version="1.0.0",
    train_fingerprint="0012e45678901234",
    f1=90.0,
    precision=0.0,
    added_tokens=0,
)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_rows_survive_a_table(tmp_path, suffix):
    write_rows(tmp_path / f"rows{suffix}", [ROW])
    (read,) = read_rows(tmp_path / f"rows{suffix}")
    assert (read, read.key) == (ROW, ROW.key)


def test_rows_survive_json():
    assert Result.from_record(json.loads(json.dumps(ROW.record()))) == ROW


def test_a_table_saved_by_a_european_spreadsheet_reads_alike(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("My results\r\n\r\nF1;Parser;Rate;Noise;Note\r\n90,25;MBL;25%;White;x\r\n")
    assert read_rows(path) == [Result(parser="mbl", noise="white", rate=25, f1=90.25)]


@pytest.mark.parametrize("tokens", ["211727", "211727.0", "211,727", "211.727", "211\xa0727"])
def test_counts_may_be_formatted_and_other_systems_keep_their_names(tmp_path, tokens):
    path = tmp_path / "rows.csv"
    path.write_text(f"parser;f1;Train tokens\nBERT;96;{tokens}\n", encoding="utf-8")
    assert read_rows(path) == [Result(parser="BERT", f1=96, train_tokens=211_727)]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("mbl,1,high", "f1 must be"),
        ("mbl,1,120", "0 to 100"),
        ("mbl,1.5,9", "whole"),
        (",1,9", "empty"),
    ],
)
def test_a_bad_cell_is_named_with_its_line(tmp_path, cells, cause):
    path = tmp_path / "rows.csv"
    path.write_text(f"parser,seed,f1\ntnt,1,80\n{cells}\n")
    with pytest.raises(InputError, match=f"rows.csv:3: .*{cause}"):
        read_rows(path)


@given(corpora())
def test_labels_survive_packing(corpus):
    assert unpack_labels(pack_labels(corpus.chunks)) == corpus.chunks


def test_labels_packed_in_the_first_format_still_unpack():
    assert unpack_labels(
        bytes.fromhex(
            "789cab564acb2fca4d2c51b25230d45150ca494c4acd290672a2959c74fd02948042fe"
            "4ab1b55c8c0c0c0c8c0c00269e0aa2"
        )
    ).strings() == ["O", "B-NP", "O"]


def test_damaged_labels_get_a_message(news):
    with pytest.raises(ChunkStudioError, match="damaged"):
        unpack_labels(pack_labels(news.chunks)[:-9])


def test_a_point_gathers_seeds_and_nothing_else():
    rows = [ROW, replace(ROW, seed=3, f1=94), replace(ROW, train_fingerprint="edited")]
    both, edited = points(rows)
    assert (both.mean(), both.spread(), edited.spread()) == (92, pytest.approx(8**0.5), 0)


def test_the_held_out_score_picks_the_setting_where_there_is_one():
    rows = [replace(ROW, settings="k=1", f1=95), ROW, replace(ROW, parser="tnt")]
    assert [best.first.settings for best in best_settings(rows)] == ["k=1"]
    rows = [replace(row, held_out_f1=100 - row.f1) for row in rows]
    assert [best.mean() for best in best_settings(rows)] == [90]


def test_the_published_figures_are_there():
    assert len(published_rows()) == 678
    assert published_f1("mbl", "k=9", "all", 50) == 82.19
    assert published_f1("crf", "", "white", 50) is None
    mix = [row for row in published_switchboard_rows() if row.added and row.parser == "maxent"]
    assert [(row.added_tokens, row.f1) for row in mix[::10]] == [(0, 82.31), (211_000, 90.84)]


def rows_of(tmp_path, text):
    (tmp_path / "rows.csv").write_text(text, encoding="utf-8")
    return read_rows(tmp_path / "rows.csv")


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("mbl,k=5,white", "MBL.,K = 5,White noise"),
        ("vote-mbl,,white", "Vote_MBL,NA,\uff57hite"),
        ("Rémy,,OCR", "re\u0301my,,ocr."),
    ],
)
def test_a_name_typed_two_ways_is_one_name(tmp_path, first, again):
    one, other = rows_of(tmp_path, f"parser,settings,noise,rate,f1\n{first},5,9\n{again},5,9\n")
    assert one == other
    assert ",".join([one.parser, one.settings, one.noise]) == first


def test_names_that_add_to_ours_stay_apart(tmp_path):
    (row,) = rows_of(tmp_path, "parser,noise,rate,f1\nCRF++,white2,5,9\n")
    assert (row.parser, row.noise) == ("CRF++", "white2")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("parser,noise,rate,f1\nmbl,whte,5,9", ":2: .*slip for white"),
        ("parser,f1\nmaxnet,9", ":2: .*slip for maxent"),
        ("parser,noise,rate,f1\nmbl,white,0,9\nmbl,,5,9", ":3: .*no noise is named"),
        ("parser,noise,f1,rate\nmbl,white,9,0\nmbl,white,8", ":3: the rate cell is empty"),
        ("parser,rate,f1\nmbl,0,9\nmbl,,8", ":3: the rate cell is empty"),
        ("parser,noise,level,f1\nmbl,white,5,9", ":2: .*column named rate"),
        ("parser,rate,Rate (%),f1\nmbl,0,5,9", "'rate' twice"),
    ],
)
def test_a_row_that_would_land_in_the_wrong_place_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(tmp_path, text)
