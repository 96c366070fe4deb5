"""What functions of R and of its packages do, by their names."""

import re


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SOURCES = _names("source sys.source")
ATTACHES = _names("library require")
CALLS_AN_ARGUMENT = _names(
    "do.call match.fun lapply sapply vapply mapply rapply tapply apply by aggregate outer Map Reduce Filter "
    "Vectorize map map2 imap pmap walk walk2 iwalk pwalk map_dbl map_df map_dfr exec %>%"
)
LOOKS_UP_A_NAME = _names("get get0 mget exists dynGet do.call match.fun")
MAKES_CODE = _names("parse str2lang str2expression as.name as.symbol")
SEES_ANY_NAME = _names("ls objects .GlobalEnv globalenv")
WORKSPACE = _names(".GlobalEnv globalenv")

# In the arguments of these, a name is more likely a column than a global.
SEES_COLUMNS = _names(
    "~ with within subset transform mutate transmute summarise summarize reframe filter select arrange "
    "group_by count pull distinct rename aes"
)

# At the top level, these can define any name. The second kind can from inside a function too.
DEFINES_ANY_NAME = _names("load list2env eval evalq")
DEFINES_ANY_GLOBAL = _names("data attach detach eval.parent sourceCpp cppFunction load_all sourceDirectory")
ASSIGNS_BY_NAME = _names("assign delayedAssign makeActiveBinding")
CHANGES_AN_ARGUMENT = re.compile(
    r"assign|delayedAssign|makeActiveBinding|rm|remove|list2env|eval|evalq|local|with|load|lockBinding|"
    r"set|set(attr|names|key|keyv|order|orderv|colorder|DT|DF|nafill|index)|env_(bind|poke|unbind)\w*"
)

# Calls that change how later code behaves. R can be put back as it was after these, but not after the next.
SETS_AN_OPTION = _names("options Sys.setenv Sys.unsetenv")
SETS_UP = _names("library require p_load shelf readRenviron RNGkind RNGversion .libPaths")
SETS_UP_FOR_GOOD = _names(
    "setClass setClassUnion setOldClass setRefClass setGeneric setGroupGeneric setMethod setReplaceMethod "
    "setValidity setAs setIs removeMethod method<- .S3method registerS3method registerS3methods s3_register "
    "assignInNamespace unlockBinding setHook Sys.setlocale Sys.setLanguage icuSetCollate dyn.load detach "
    "unloadNamespace load_all conflict_prefer conflicts_prefer"
)
# A package's function with such a name, called for its effect, is taken to change a setting.
_SETTERS = re.compile(
    r"(set|use|reset|register|enable|disable|init|configure|load)([_.A-Z][\w.]*)?|from|trace|initialize|"
    r"requireNamespace|[\w.]+[_.](set|options?|config|control|init|setup)|\w+(Options?|Config)"
)
NOT_SETTERS = _names("set set.seed setTxtProgressBar setDT setDF setColWidths setEPS theme_set load")
HIDES_OUTPUT = _names(
    "invisible suppressMessages suppressWarnings suppressPackageStartupMessages try tryCatch capture.output"
)
AROUND_LIBRARY = HIDES_OUTPUT | _names("install.packages installed.packages requireNamespace rownames stop")
# Loading one of these changes what base R does with its classes, whoever loaded it.
OWN_CLASSES = _names(
    "zoo xts data.table tibble dplyr Matrix bit64 lubridate hms units forecast tsibble haven"
)
DISPLAY_OPTIONS = _names("width max.print repos echo device timeout pillar.sigfig tibble.width")

USES_THE_FOLDER = re.compile(
    r"source|sys\.source|load|scan|dget|dir|list\.files|Sys\.glob|getwd|normalizePath|here|(gz|bz|xz)?file|"
    r"file\.\w+|fread|vroom|fromJSON|import|read[\w.]*"
)
BASE_WRITERS = _names(
    "write write.csv write.csv2 write.table write.dcf writeLines writeBin writeChar cat save saveRDS "
    "save.image sink dput dump capture.output file.copy file.rename file.remove file.append file.create "
    "unlink download.file"
)
# Compiled code can write unseen, so these are known by their names.
_PACKAGE_WRITERS = re.compile(
    r"fwrite|ggsave|qsave|export|render|vroom_write|st_write|write[_.A-Z][\w.]*|save[_.A-Z][\w.]*|"
    r"file_(copy|move|delete|create)|dir_(create|delete)"
)

TAKES_A_PATH_SECOND = re.compile(r"f?write(Lines|[._]\w+)?|saveRDS|qsave|dput")
MAKES_A_PATH = _names("c list file.path paste paste0 sprintf here normalizePath")

DRAWS = re.compile(
    r"sample[\w.]*|slice_sample|replicate|jitter|kmeans|boot|simulate|arima\.sim|mvrnorm|createDataPartition|"
    r"r(norm|unif|binom|pois|exp|gamma|beta|t|chisq|lnorm|weibull|logis|cauchy|geom|hyper|nbinom|multinom|f)"
)
_NEVER_DRAWS = _names(
    "c list matrix data.frame factor seq seq_len seq_along rep length nrow ncol names sum mean sd min max "
    "range abs sqrt log exp round paste paste0 sprintf format print cat message summary str head tail table "
    "is.na file.path read.csv read.table readRDS write.csv lm glm predict coef plot library require options "
    "source as.numeric as.integer as.character as.Date if for while setwd rm ls stopifnot"
)

GROUP_GENERICS = _names("Ops Math Summary Complex matrixOps")
COMMON_CLASSES = _names(
    "default numeric double integer logical character factor ordered list matrix array data.frame Date "
    "POSIXct POSIXt difftime ts mts zoo xts table tbl_df data.table function NULL"
)


def is_setter(name: str) -> bool:
    return name not in NOT_SETTERS and not name.startswith("get") and bool(_SETTERS.fullmatch(name))


def is_package_writer(name: str) -> bool:
    return name not in BASE_WRITERS and bool(_PACKAGE_WRITERS.fullmatch(name))


def is_operator(name: str) -> bool:
    return not name[:1].isalpha() and not name.startswith(".")


def never_draws(name: str) -> bool:
    return name in _NEVER_DRAWS or name.endswith("<-") or is_operator(name)
