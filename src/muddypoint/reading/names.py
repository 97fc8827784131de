"""What a column's header says about it."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# For each role, the best name first. Case, accents, spaces and punctuation do not count.
_NAMES = {
    "response": "response response_text answer answer_text reflection reflection_text student_response "
    "student_answer text responses answers reflections poll_option text_response open_ended_response "
    "reponse respuesta resposta antwort risposta antwoord ответ 回答 答案 응답",
    "comment": "comment comments feedback",
    "course": "course course_id course_code course_name course_number class cours curso kurs",
    "lecture": "lecture lecture_id lecture_number lecture_no lecture_name lecture_title lecture_date "
    "lesson session week class_date class_number class_session lec vorlesung seance semaine semana woche",
    "term": "term semester term_name term_code academic_term academic_year school_year semestre trimester",
    "prompt": "prompt prompt_text question question_text poll_question question_title activity_title "
    "prompt_id question_id frage pregunta",
    "student": "student_id student_number student_no student user_id username email email_address "
    "student_email recipient_email participant_email user_email sis_id sis_user_id sis_login_id login "
    "login_id net_id sid id_number org_defined_id roll_no roll_number external_reference "
    "external_data_reference adresse_email adresse_de_courriel adresse_de_messagerie courriel correo "
    "correo_electronico direccion_de_correo direccion_de_correo_electronico email_adresse matrikelnummer "
    "numero_de_matricula matricula matricola numero_etudiant numero_d_etudiant studentnummer 이메일_주소 "
    "电子邮件地址 nom_d_utilisateur nombre_de_usuario nutzername anmeldename "
    "学号 学籍番号 학번 メールアドレス "
    "participant_id respondent user registered_participant participant voter student_name full_name "
    "user_full_name participant_name user_name name nom_complet nombre_completo vollstandiger_name "
    "nom_et_prenom nom_prenom prenom_et_nom prenom_nom nombre_y_apellidos nombre_y_apellido nome_completo "
    "nome_e_cognome vor_und_nachname imie_i_nazwisko ad_soyad submitted_by wie_heißt_du como_te_llamas "
    "nom nombre nome naam имя фио 姓名 氏名 名前 이름 respondent_id",
    "name part": "last_name surname family_name recipient_last_name nachname apellido apellidos cognome "
    "sobrenome achternaam фамилия "
    "first_name given_name preferred_name recipient_first_name vorname prenom voornaam",
    "identity": "screen_name display_name nickname initials middle_name phone phone_number mobile telephone "
    "ip ip_address address contact contact_information participant_company user_company author signature "
    "location_latitude location_longitude date_of_birth",
    "time": "submitted_at submitted submitted_on submission_time submission_date date_submitted "
    "completion_time end_date completed timestamp created_at received_at recorded_date datetime "
    "horodateur zeitstempel marca_temporal 타임스탬프 时间戳记 タイムスタンプ "
    "date start_time start_date started_on datum fecha time",
    "metadata": "id response_id response_number collector_id status response_type progress finished state "
    "duration elapsed_time time_taken distribution_channel user_language language section sections "
    "section_id section_ids section_names section_sis_id section_sis_ids group groups institution department "
    "attempt score grade points marks total total_points total_score overall_score earned_points "
    "points_possible possible_points auto_score manual_score n_correct n_incorrect no_response "
    "number_of_correct number_of_incorrect total_correct_answers item_id item_type poll_id poll_type type "
    "question_type activity_type survey_name via count last_modified_time custom_data quiz_feedback "
    "grade_posted_time instructor teacher ta major year source tags topic title essay_id",
}
# What may stand around the key word of a header such as "Please enter your full name".
_FILLER = (
    "what whats which is are was s your you the this that a please enter type write provide give select "
    "choose for of here below optional required today todays and or in on do did does we"
)
_WORDINGS = {
    "student": (
        "name email mail id number netid username login uid sid pid zid uin eid uniqname onyen unikey utorid",
        "e surname full student university school college campus institutional official address user "
        "first last matriculation registration roll no net preferred "
        "andrew computing banner github canvas moodle lms",
    ),
    "lecture": (
        "lecture week lesson session date",
        "number no class reflecting reflection responding to about response feedback attend attended it",
    ),
    "course": ("course", "code number name taking enrolled"),
    "metadata": ("section group major year tutorial lab ta instructor seat", "number name discussion study"),
}
_ASKS_OWN_NAME = (
    r"\bwho (?:are you|you are)$|\b(?:i|we) call you\b|^(?:please )?sign (?:here|in)\b"
    r"|^(?:full |student )?name (?:as (?:it|shown|listed|on|in)|(?:and )?(?:section|surname|group|class)$)"
)
_ASKS_WHO = re.compile(
    r"\byour (?:\w+ ){0,2}(?:names?|e ?mail|id|netid|username|phone|initials|(?:student|roll) number)\b"
    r"|^who is this|\b(?:which|who is your|name of your) (?:ta|tutor|instructor)\b"
    rf"|{_ASKS_OWN_NAME}|^(?:first |last |full |student )?(?:name|e ?mail|id) (?:if|so|for|to|as(?! many))\b"
    r"|\b(?:partner|teammate|member)s? (?:s )?names?\b|^names? of (?:your )?(?:group|team|partner)"
    r"|\bwho (?:did you work|is your|was your|are your)|^contact (?:info|details)"
)
_ABOUT_GRADING = re.compile(
    r"\[(?:score|feedback)\]$|^(?:points|feedback) - | - other\b.* - text$|^custom data \d"
    r"|^(?:ta|grader|instructor|teacher|staff|marker)(?:'s)?[ _](?:notes?|comments?|feedback|reply)\b"
    r"|^(?:right|correct) answer\b",
    re.IGNORECASE,
)
_INVITES_WRITING = re.compile(
    r"\b(?:mudd|confus|unclear|learn|interest|explain|descri|why\b|comment|question|take ?away|reflect"
    r"|surpris|struggl|suggest|feedback|summar|wonder|anything|something|one thing|own words|important"
    r"|hardest|trick|improve|main (?:idea|point)|(?:not|didn t|don t) understand|more (?:detail|about))"
)
_OFFERS_CHOICES = re.compile(
    r"^(?:how (?:was|is|were|well|much|many|often|long|would you rate|\w+ (?:are|were|do|did|was|is) )"
    r"|(?:do|did|are|were|was|is|have|would|will) (?:you|your|the|this|it|today|there|\w+thing)\b(?!.*\bany)"
    r"|i |rate\b|which\b)"
    r"|\b(?:rating|scale|select|choose|tick|all that apply|pace|agree)\b"
)
_OPENS_A_QUESTION = re.compile(r"^(?:q ?\d|(?:what|which|how|where|when|name|list|tell|write|give|share) )")
_TRIMMINGS = re.compile(
    r"^\s*(?:Q?\d+[_:.)]|\(\w+\)|(?i:votre|ton|tus?|su|seu|dein|ihr) )|[(\[].*?[)\]]|\d+\s*$"
)
_LONGEST_HEADER = 2_000


class Meaning(NamedTuple):
    """Among columns of one role, the lowest rank wins."""

    role: str
    rank: int


def words_of(text: str) -> str:
    """Lower-case words without accents or punctuation, one space apart."""
    letters = unicodedata.normalize("NFKD", text[:_LONGEST_HEADER].casefold())
    return " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters)))


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    return words_of(name).replace(" ", "")


_MEANINGS = {
    plain(name): Meaning(role, rank)
    for role, names in reversed(_NAMES.items())
    for rank, name in reversed(list(enumerate(names.split())))
}
_TYPED_ID = _MEANINGS["participantid"].rank
_TYPED_NAME = _MEANINGS["name"].rank
WEAKEST_ID = _MEANINGS["respondentid"].rank


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning | None:
    """The role that a header names. None for a question, and for anything unknown."""
    if found := _MEANINGS.get(plain(name)):
        return None if found.role in ("prompt", "comment") and "?" in name else found
    if _ABOUT_GRADING.search(name[:_LONGEST_HEADER].strip()):
        return Meaning("metadata", 0)
    # Platforms number their questions, and tell repeated headers apart by a number at the end.
    bare = _TRIMMINGS.sub(" ", name[:_LONGEST_HEADER])
    if (found := _MEANINGS.get(plain(bare))) and found.role not in ("response", "comment", "prompt"):
        return None if found.role == "lecture" and re.search(r"\d\s*$", name) else found
    return _by_wording(words_of(bare), words_of(name))


def role_of(name: str) -> str | None:
    return found.role if (found := meaning(name)) else None


def mentions_identity(name: str) -> bool:
    """As in "If you want feedback, leave your name", where only the cells tell what was answered."""
    words = words_of(name)
    return bool(_ASKS_WHO.search(words) or re.search(r"\b(?:author|(?:reach|contact) you)\b", words))


def is_a_name(header: str) -> bool:
    """Whether a column is just "Name", which beside "Surname" is only half of one."""
    found = meaning(header)
    return found is not None and found.role == "student" and _TYPED_NAME <= found.rank < WEAKEST_ID


def _by_wording(bare: str, whole: str) -> Meaning | None:
    if re.search(_ASKS_OWN_NAME, whole) and not _INVITES_WRITING.search(whole):
        return Meaning("student", _TYPED_NAME)
    words = set(bare.split()).difference(_FILLER.split())
    for role, (keys, others) in _WORDINGS.items():
        if words.intersection(keys.split()) and words.issubset(f"{keys} {others}".split()):
            return _typed_identity(words) if role == "student" else Meaning(role, 100)
    who, writing = _ASKS_WHO.search(whole), _INVITES_WRITING.search(whole)
    if who and not (writing and writing.start() < who.start()):
        own = re.search(r"\byour (?:\w+ )?(?:name|e ?mail|id)\b", whole)
        is_own = own and not re.search("partner|group|team|member|\\bta\\b|instructor", whole)
        return _typed_identity(set(who.group().split())) if is_own else Meaning("identity", 0)
    return None


def _typed_identity(words: set[str]) -> Meaning:
    if len(words & {"first", "last"}) == 1 and not words & {"surname", "id", "email"}:
        return Meaning("name part", int("first" in words))
    return Meaning("student", _TYPED_NAME if "name" in words else _TYPED_ID)


@lru_cache(maxsize=4096)
def invites_writing(name: str) -> bool:
    return bool(_INVITES_WRITING.search(words_of(name)))


@lru_cache(maxsize=4096)
def offers_choices(name: str) -> bool:
    words = words_of(name)
    asks_why = re.search(r"\b(?:why|explain|describe|if so)\b", words)
    return bool(_OFFERS_CHOICES.search(words) or "->" in name) and not asks_why


@lru_cache(maxsize=4096)
def is_question(name: str) -> bool:
    words = words_of(name)
    is_marked = any(mark in name for mark in "?？؟")
    return is_marked or bool(_OPENS_A_QUESTION.match(words)) or invites_writing(name) or words.count(" ") > 3
