# SQLite with the extension as an ES module, and the page that runs on it.

WASM = $(BUILD)/wasm
WASM_MODULE = $(BUILD)/sqlite-vs-wasm
WASM_CC = $(ZIG_CC) -target wasm32-wasi -msimd128 -I$(WASM)/sqlite -I$(AMALGAMATION)
WASM_SQLITE_OPTIONS = OS_OTHER THREADSAFE=0 TEMP_STORE=3 OMIT_LOAD_EXTENSION OMIT_WAL OMIT_DEPRECATED \
	OMIT_SHARED_CACHE DEFAULT_MEMSTATUS=0 ENABLE_COLUMN_METADATA ENABLE_MATH_FUNCTIONS \
	MAX_MMAP_SIZE=0
# The module exports the functions of SQLite that its JavaScript names.
WASM_EXPORTS = $(sort $(shell grep -o 'sqlite3_[a-z0-9_]*' ext/packages/wasm/index.js))
# As large as a thread's on Linux. Zig puts it first in memory, so an overflow traps.
WASM_STACK = 8388608
PLAYGROUND = $(BUILD)/playground
PORT = 8000

$(WASM)/sqlite/sqlite3.c: | need-headers
	@$(NEED) dpkg-dev tcl tcl-dev
	sh ext/packages/wasm/sqlite-source.sh $(@D)

$(WASM)/sqlite3.o: $(WASM)/sqlite/sqlite3.c | $(CONDA)/zig
	$(WASM_CC) -O2 $(WASM_SQLITE_OPTIONS:%=-DSQLITE_%) -c -o $@ $<

$(WASM)/sqlite-vs.o: $(AMALGAMATION)/sqlite-vs.c | $(WASM)/sqlite/sqlite3.c $(CONDA)/zig
	$(WASM_CC) -O2 $(AMALGAMATION_FLAGS) -D_DEFAULT_SOURCE -DSQLITE_CORE -c -o $@ $<

$(WASM)/sqlite-vs.wasm: ext/packages/wasm/system.c $(WASM)/sqlite3.o $(WASM)/sqlite-vs.o \
		ext/packages/wasm/index.js
	$(WASM_CC) -std=c23 -D_DEFAULT_SOURCE -O2 -s -mexec-model=reactor \
		-Wl,-z,stack-size=$(WASM_STACK) $(WASM_EXPORTS:%=-Wl,--export=%) -o $@ $(filter-out %.js,$^)

wasm: $(WASM)/sqlite-vs.wasm
	@$(MAKE) -s $(NOTICE)
	@rm -rf $(WASM_MODULE) && mkdir $(WASM_MODULE)
	@cp $(addprefix ext/packages/wasm/,*.js *.ts package.json README.md) $(WASM)/sqlite-vs.wasm \
		$(WASM_MODULE)
	@{ cat $(NOTICE); printf '\nIt also includes the C library of WASI, under these notices.\n\n'; \
		cat $(addprefix $(CONDA)/zig/lib/zig/libc/,wasi/LICENSE wasi/LICENSE-MIT musl/COPYRIGHT); \
		} > $(WASM_MODULE)/NOTICE

dist-wasm: wasm | $(DIST)
	@$(NEED) $(NODE_PACKAGES)
	cd $(WASM_MODULE) && $(NPM_PACK)

playground-site: wasm
	@rm -rf $(PLAYGROUND) && cp -R ext/packages/playground $(PLAYGROUND)
	@cp -R $(WASM_MODULE) sql/accounts.csv $(PLAYGROUND)

playground: playground-site
	@$(NEED) python3
	$(PYTHON) -m http.server --bind 127.0.0.1 --directory $(PLAYGROUND) $(PORT)

.PHONY: wasm dist-wasm playground-site playground
