"""LemmInflect's dictionary. It takes a quarter of a second to load, so import this module late."""

from spacy.tokens import Token

# LemmInflect claims these `Token._` names when imported, and fails if the user has taken one.
_CLAIMED = ("lemma", "inflect")
_theirs = {name: Token.remove_extension(name) for name in _CLAIMED if Token.has_extension(name)}
try:
    import lemminflect
finally:
    for _name in filter(Token.has_extension, _CLAIMED):
        Token.remove_extension(_name)
    for _name, (_default, _method, _getter, _setter) in _theirs.items():
        if _method or _getter:
            Token.set_extension(_name, method=_method, getter=_getter, setter=_setter)
        else:
            Token.set_extension(_name, default=_default)


def base_form(word: str, part_of_speech: str, looks_uninflected: bool) -> str:
    """word: In lower case. An inflected one that the dictionary lacks is undone by rule.

    looks_uninflected: By its tag, which then decides between "saw" and "see". A word that cannot
    be a base form is still looked up, since the tag may be wrong.
    """
    forms = lemminflect.getLemma(word, part_of_speech, lemmatize_oov=not looks_uninflected)
    if not forms or not forms[0] or looks_uninflected and word in forms:
        return word
    # The dictionary offers "leave" first, though that noun is seldom plural.
    return "leaf" if (word, part_of_speech) == ("leaves", "NOUN") else forms[0]
