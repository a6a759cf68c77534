# Checks, counts, strips and converts a folder of shards. It needs GNU make.
#
#     make -f pipeline.mk -j4 IN=shards OUT=out
#
#     out/report.txt      statistics of all shards; report.json has them for programs
#     out/stripped/       each shard without its null fields
#     out/parquet/        each shard as Parquet, all with one schema
#
# Name `report`, `stripped` or `parquet` to make only that. After a kill, a full disk or a new
# shard, run the same command again: it does only what is missing. With -k it counts and strips
# the other shards past a bad one, but the report and the Parquet files wait until that is mended
# or moved away. What was made from a shard stays when the shard is removed.

IN := shards
OUT := out
SUFFIX := .gz
# Its output gets the name of the shard, so it must write the same format: pigz or igzip, say.
COMPRESS := gzip -1

SHARDS := $(wildcard $(IN)/*$(SUFFIX))
NAMES := $(notdir $(SHARDS))

ifeq ($(SHARDS),)
$(error $(IN) holds no *$(SUFFIX) files; name the folder of shards with IN=FOLDER)
endif

# Make, or the shell it calls, would take these for syntax.
SYNTAX := ' " ; : % | \ * ? [ (
MISFITS := $(filter-out $(IN)/%,$(SHARDS)) $(word 2,$(OUT)) \
	$(foreach name,$(SHARDS) $(OUT),$(foreach c,$(SYNTAX),$(if $(findstring $c,$(name)),$(name))))
ifneq ($(strip $(MISFITS)),)
$(error rename '$(firstword $(MISFITS))': a name cannot hold a space or any of $(SYNTAX))
endif

# A target is written as a draft, and gets its name once it is whole and on the disk.
DRAFT = '$(OUT)/.drafts/'$$$$
PUBLISH = sync $(DRAFT) && mv $(DRAFT) '$@'
# An unchanged target keeps its date, so nothing that depends on it is made again.
PUBLISH_IF_CHANGED = if cmp -s $(DRAFT) '$@'; then rm $(DRAFT); else $(PUBLISH); fi

.PHONY: all report stripped parquet folders
.SUFFIXES:

all: report stripped parquet
report: $(OUT)/report.txt
stripped: $(NAMES:%=$(OUT)/stripped/%)
parquet: $(NAMES:%$(SUFFIX)=$(OUT)/parquet/%.parquet)

# Also clears away the drafts of an interrupted run.
folders:
	@rm -rf '$(OUT)/.drafts'
	@mkdir -p '$(OUT)/.drafts' '$(OUT)/counts' '$(OUT)/stripped' '$(OUT)/parquet'

# Counting checks every byte too.
$(OUT)/counts/%.json: $(IN)/% | folders
	@echo 'count   $<'
	@ndstats -q --json '$<' >$(DRAFT) && $(PUBLISH)

# Through this list the report notices a shard that was removed.
$(OUT)/counts.txt: folders
	@(cd '$(IN)' && printf './%s.json\n' *'$(SUFFIX)') >$(DRAFT) && $(PUBLISH_IF_CHANGED)

$(OUT)/report.json: $(OUT)/counts.txt $(NAMES:%=$(OUT)/counts/%.json)
	@echo 'merge   $@'
	@(cd '$(OUT)/counts' && xargs cat) <'$<' >$(DRAFT).all && \
		ndstats -q --merge --json $(DRAFT).all >$(DRAFT) && rm $(DRAFT).all && $(PUBLISH)

$(OUT)/report.txt: $(OUT)/report.json
	@ndstats -q --merge '$<' >$(DRAFT) && $(PUBLISH)

# A pipe has the status of its last command, so ndstrip leaves word if it fails.
$(OUT)/stripped/%: $(IN)/% | folders
	@echo 'strip   $<'
	@{ ndstrip -q '$<' || : >$(DRAFT).failed; } | $(COMPRESS) >$(DRAFT) && \
		test ! -e $(DRAFT).failed && $(PUBLISH)

# Old shards are converted again only if this stamp of the schema changes. It is a Parquet file
# with no rows, and then the paths of mixed type, whose JSON text Parquet cannot tell from strings.
MIXED := $$2 ~ /string/ && $$2 ~ /boolean|integer|float|array|object/ { print $$1 }
$(OUT)/schema.stamp: $(OUT)/report.json
	@ndparquet -q --schema '$<' </dev/null >$(DRAFT) && \
		ndpick -q -f path,types --tsv '$<' >$(DRAFT).types && \
		awk -F '\t' '$(MIXED)' $(DRAFT).types >>$(DRAFT) && rm $(DRAFT).types && $(PUBLISH_IF_CHANGED)

$(OUT)/parquet/%.parquet: $(IN)/%$(SUFFIX) $(OUT)/schema.stamp
	@echo 'convert $<'
	@ndparquet -q --schema '$(OUT)/report.json' '$<' >$(DRAFT) && $(PUBLISH)
