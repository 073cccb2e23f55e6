"""The accessors of one message, with a dispatcher wherever Java overloads a name."""

from __future__ import annotations

import re
from collections import ChainMap, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from frozenpb.schema.descriptors import FieldDescriptor, GenericDescriptor

from . import views
from .accessors import BUFFER, Accessor
from .imports import Scope
from .inherited import INHERITED, Inherited
from .lower_field import deprecation_of
from .stems import Member, accessors, builder_base, or_builder_base
from .symbols import MessageNames


@dataclass
class _Claim:
    member: Member
    accessor: Accessor
    name: str
    defined_as: str  # private, if a dispatcher takes the name


def signature(text: str, blanks: Any) -> views.Signature:
    parameters, returns = _parts(text)
    spelled = [each.format_map(blanks) for each in parameters]
    return views.Signature(("self", *spelled), returns.format_map(blanks))


@cache
def _parts(text: str) -> tuple[list[str], str]:
    parameters, _, returns = text.partition(" -> ")
    return re.split(r", (?=\w+: |/)", parameters) if parameters else [], returns


def _positional(text: str, blanks: Any) -> views.Signature:
    needs_mark = "/" not in text and not text.startswith(" -> ")
    return signature(text.replace(" -> ", ", / -> ") if needs_mark else text, blanks)


class AccessorPlan:
    def __init__(self, names: MessageNames) -> None:
        self._names = names
        self._claims: list[_Claim] = []
        message = names.message
        members: list[Member] = [*message.fields, *message.oneofs]
        for member in members:
            for accessor in accessors(member):
                name = accessor.pattern.format(names.stems[member])
                self._claims.append(_Claim(member, accessor, name, name))
            if isinstance(member, FieldDescriptor) and member in names.buffers:
                name = names.buffers[member]
                self._claims.append(_Claim(member, BUFFER, name, name))
        self._by_name: dict[str, list[_Claim]] = defaultdict(list)
        by_number = sorted(message.fields, key=FieldDescriptor.getNumber)
        self.indices: dict[Member, int] = {f: i for i, f in enumerate(by_number)}
        self.indices |= {o: self.indices[o.fields[0]] for o in message.oneofs}
        self.main_getters: dict[Member, str] = {}
        for claim in self._claims:
            self._by_name[claim.name].append(claim)
        for claim in self._claims:
            if self._is_shared(claim.name, claim.accessor.on_builder):
                private = f"_{claim.name}_for_{claim.member.name}"
                claim.defined_as = names.private_space.claim(private)
            if claim.accessor.documented and not claim.accessor.on_builder:
                self.main_getters[claim.member] = claim.defined_as

    def _inherited(self, name: str, on_builder: bool) -> Inherited | None:
        found = INHERITED.get(name)
        if found is None or (
            found.extendable_only and not self._names.message.extendable
        ):
            return None
        return found if on_builder or not found.on_builder else None

    def _visible(self, name: str, on_builder: bool) -> list[_Claim]:
        return [
            c for c in self._by_name[name] if on_builder or not c.accessor.on_builder
        ]

    def _is_shared(self, name: str, on_builder: bool) -> bool:
        if len(self._by_name[name]) == 1 and name not in INHERITED:
            return False
        inherited = self._inherited(name, on_builder)
        return len(self._visible(name, on_builder)) + bool(inherited) > 1

    def lower(
        self,
        on_builder: bool,
        blanks: Mapping[Member, Any],
        comments: Mapping[GenericDescriptor, str],
        scope: Scope,
        or_builder: str,
    ) -> views.Accessors:
        methods = [
            self._method(claim, blanks[claim.member], comments)
            for claim in self._claims
            if claim.accessor.on_builder == on_builder
        ]
        dispatchers = [
            self._dispatcher(name, on_builder, blanks, scope, or_builder)
            for name in self._by_name
            if self._is_shared(name, on_builder) and self._adds_to(name, on_builder)
        ]
        return views.Accessors(tuple(methods), tuple(dispatchers))

    def _adds_to(self, name: str, on_builder: bool) -> bool:
        """Tell whether this class has an overload that its base lacks."""
        inherited = self._inherited(name, on_builder)
        own = [claim.accessor.on_builder for claim in self._by_name[name]]
        return on_builder in own or bool(
            inherited and inherited.on_builder == on_builder
        )

    def _method(
        self,
        claim: _Claim,
        blanks: Any,
        comments: Mapping[GenericDescriptor, str],
    ) -> views.Method:
        member, accessor = claim.member, claim.accessor
        is_field = isinstance(member, FieldDescriptor)
        deprecation = deprecation_of(member) if is_field else ""
        if accessor.deprecated:
            instead = accessor.deprecated.format(self._names.stems[member])
            deprecation = f'"Use {instead}."'
        if claim.defined_as != claim.name:  # only a dispatcher calls it
            deprecation = ""
        # A dispatcher in the builder may override it, and takes no keywords.
        spell = _positional if self._is_shared(claim.name, True) else signature
        return views.Method(
            name=claim.defined_as,
            call=accessor.call.format_map(
                ChainMap({"index": self.indices[member]}, blanks)
            ),
            signature=spell(accessor.signature, blanks),
            overloads=tuple(signature(each, blanks) for each in accessor.overloads),
            deprecation=deprecation,
            doc=comments.get(member, "") if accessor.documented else "",
        )

    def _dispatcher(
        self,
        name: str,
        on_builder: bool,
        blanks: Mapping[Member, Any],
        scope: Scope,
        or_builder: str,
    ) -> views.Dispatcher:
        py = Scope(scope.imports)
        inherited = self._inherited(name, on_builder)
        claims = self._visible(name, on_builder)
        # A base's overloads must come first, and in its order.
        claims.sort(key=lambda claim: claim.accessor.on_builder)
        overloads, branches = [], []
        # The inherited mergeFrom(Message) already covers the field's own signature.
        for claim in claims if name != "mergeFrom" else ():
            accessor = claim.accessor
            texts = accessor.overloads or (accessor.signature,)
            overloads += [_positional(text, blanks[claim.member]) for text in texts]
        for claim in sorted(claims, key=lambda claim: not claim.accessor.takes_several):
            accessor = claim.accessor
            tests = [f"{py['len']}(arguments) == {n}" for n in sorted(accessor.arities)]
            condition = " or ".join(tests)
            if accessor.takes_several:
                condition += " and _rt.is_several(arguments[0])"
            elif inherited and not inherited.reflective:
                own_type = blanks[claim.member]["T"]
                condition += f" and {py['type']}(arguments[0]) is {own_type}"
            call = f"self.{claim.defined_as}(*arguments)"
            if claim.defined_as == name:
                call = f"{or_builder}.{name}(self, *arguments)"
                if accessor.deprecated or deprecation_of(claim.member):
                    scope.imports.deprecated.add(f"{or_builder}.{name}")
            branches.append(views.Branch(condition, call))
        if inherited:
            overloads[:0] = [signature(text, scope) for text in inherited.signatures]
            message = self._names.message
            base = (builder_base if on_builder else or_builder_base)(message).__name__
            call = f"_rt.{base}.{name}(self, *arguments)"
            branch = views.Branch("_rt.is_reflective(arguments)", call)
            branches.insert(0 if inherited.reflective else len(branches), branch)
        branches[-1] = views.Branch("", branches[-1].call)
        return views.Dispatcher(name, tuple(overloads), tuple(branches))
